"""Words in any language. docs/languages.md tells how a language is added."""

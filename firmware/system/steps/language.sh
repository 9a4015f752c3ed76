# shellcheck shell=bash
# The table's language, and Piper's voice for it.

# Prints three lines: the saved language, the voice's file, and any mistake in the settings.
readonly READ_SETTINGS='
import pathlib, sys
from firmware.errors import TimediskError
from pi_app.real_devices import piper_model
from pi_app.settings import Settings, load_settings
from pi_app.storage.data_folder import DataFolder

folder, code, mistake = DataFolder(pathlib.Path(sys.argv[1])), sys.argv[2], ""
try:
    settings = load_settings(folder.settings)
    code = code or settings.language_code
except TimediskError as error:
    settings, mistake = Settings(), error
model = piper_model(settings, folder, code) if code else None
print(settings.language, model or "", mistake, sep="\n")'

readonly SAVE_LANGUAGE='
import pathlib, sys
from firmware.errors import TimediskError
from pi_app.settings import change_setting

try:
    change_setting(pathlib.Path(sys.argv[1]), "language", sys.argv[2])
except TimediskError as error:
    sys.exit(f"timedisk: {error}")'

language='' saved_language='' voice_file='' settings_mistake=''

# Follows `code_of` in pi_app/language/catalogue.py, which cannot run before it is installed.
choose_language() {
  local LC_ALL=C # in Turkish, the small letter of I is not i
  local catalogue code spelled wanted codes=(en)
  for catalogue in "$PROJECT"/pi_app/language/locale/*/LC_MESSAGES/timedisk.po; do
    code=${catalogue%/*/*}
    if [[ -f $catalogue ]]; then codes+=("${code##*/}"); fi
  done
  read -r spelled <<<"${1//-/_}"
  for wanted in "$spelled" "${spelled%%[_.]*}"; do
    for code in "${codes[@]}"; do
      if [[ ${code,,} == "${wanted,,}" ]]; then language=$code && return; fi
    done
  done
  local problem="there is no language ${1@Q}" choices=${codes[*]}
  if [[ -z $1 || $1 == -* ]]; then problem="--language needs a code"; fi
  warn "$problem: choose one of ${choices// /, }."
  exit 2
}

read_settings() {
  local answer skipped="checking the voice"
  local ask=(python_as_service -c "$READ_SETTINGS" "$DATA" "$language")
  doing="read $DATA/settings.toml"
  if ! ${dry_run:?}; then
    answer=$("${ask[@]}")
  elif ! answer=$("${ask[@]}" 2>/dev/null); then
    # The program is not built yet, or is too old to ask, so expect both steps to be needed.
    voice_file=unknown
    return
  fi
  { read -r saved_language; read -r voice_file; read -r settings_mistake; } <<<"$answer"$'\n\n'
  if [[ -n $settings_mistake ]]; then
    warn "$settings_mistake"
    if [[ -n $language ]]; then skipped="setting the language"; fi
    warn "going on without $skipped. Mend the settings, and run this again."
  fi
}

# A download that was cut off looks finished, so only loading the voice tells.
voice_loads() {
  [[ -f $voice_file ]] &&
    python_as_service -c 'import piper, sys; piper.PiperVoice.load(sys.argv[1])' \
      "$voice_file" 2>/dev/null
}

fetch_voice() {
  local name
  name=$(basename "$voice_file" .onnx)
  echo "    $name"
  if python_as_service -m firmware.voice.download "${voice_file%/*}" "$name"; then
    pause_service # it looks for its voice when it starts
  else
    warn "the voice did not download, so espeak-ng will speak. Run this again to try once more."
    changes=$((changes - 1)) # not worth a reboot
  fi
}

install_voice() {
  if wants_piper && [[ -n $voice_file ]] && ! voice_loads; then
    change "download the voice" fetch_voice
  fi
}

save_language() {
  python_as_service -c "$SAVE_LANGUAGE" "$DATA/settings.toml" "$language"
  pause_service # it reads its settings when it starts
}

install_language() {
  if [[ -n $language && $language != "$saved_language" && -z $settings_mistake ]]; then
    change "set the language to $language" save_language
  fi
}

PYTHON ?= python3
VENV ?= .venv
# Other versions to hold pip to, such as STACK='numpy==1.24.2 opencv-python-headless==4.11.0.86'
STACK ?=
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint animation screenshots catalogues long long-vision long-speech long-system long-play long-ci
.PHONY: parts deb wheels long-boot long-boot-package long-boot-evening long-boot-devices long-boot-upgrade

demo: $(VENV)/has-product
	$(BIN)/timedisk demo

test: $(VENV)/has-test
	$(BIN)/pytest -q -n auto --dist loadfile

lint: $(VENV)/has-test $(VENV)/has-hardware $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The README's animation of a drop being called.
animation: $(VENV)/has-product
	$(BIN)/python -m tests.manual.animation docs/drop.gif

# The manual's picture of the phone page. It needs Chromium.
screenshots: $(VENV)/has-test
	$(BIN)/python -m tests.manual.screenshots docs/phone.jpg

# DEB='--release trixie --package timedisk' builds less, and DEB='--architecture amd64' for a PC.
deb:
	$(PYTHON) -m firmware.system.build_deb $(DEB)

# The STL files to print, at the sizes in hardware/parts/dimensions.scad. It needs OpenSCAD.
parts:
	$(PYTHON) -m hardware.render --out dist/parts

# Lists the newest wheels for the packages to carry. Run it after any change of dependencies.
wheels: $(VENV)/has-hardware
	$(BIN)/python -m firmware.system.lock_wheels

LOCALE := pi_app/language/locale
CATALOGUES := --domain timedisk --input-file $(LOCALE)/timedisk.pot --output-dir $(LOCALE) --width 100
PYBABEL := $(BIN)/pybabel --quiet

# Brings every catalogue up to date with the source. NEW=it begins one for another language.
catalogues: $(VENV)/has-product
	$(PYBABEL) extract --mapping-file babel.cfg --add-comments Translators: --strip-comment-tags \
		--add-location file --project timedisk --omit-header --width 100 \
		--output-file $(LOCALE)/timedisk.pot pi_app
	$(if $(NEW),$(PYBABEL) init --locale $(NEW) $(CATALOGUES))
	$(PYBABEL) update --ignore-obsolete --ignore-pot-creation-date $(CATALOGUES)
	$(BIN)/python -m pi_app.language.documents docs/card.md

LONG := $(BIN)/pytest -q -n auto --dist worksteal -m long
VISION := tests/calibration tests/pi_app/vision
SPEECH := tests/pi_app/announce
SYSTEM := tests/firmware tests/hardware tests/test_wheel.py

long: long-vision long-speech long-system long-play long-boot

long-vision: $(VENV)/has-test
	$(LONG) $(VISION)

long-speech: $(VENV)/has-test $(VENV)/has-voice $(VENV)/has-whisper
	$(LONG) $(SPEECH)

long-system: $(VENV)/has-test $(VENV)/has-hardware $(VENV)/has-voice
	$(LONG) $(SYSTEM)

long-play: $(VENV)/has-test
	$(LONG) $(addprefix --ignore=,$(VISION) $(SPEECH) $(SYSTEM) tests/boot)

# CI leaves these out. They take too long, or depend on the machine or on Home Assistant's release.
NOT_IN_CI := $(SPEECH) tests/boot tests/firmware/system/test_on_arm.py tests/evenings/test_soak.py \
	$(addprefix tests/pi_app/,arbiter/test_random_evenings.py camera/test_memory.py \
		house/test_home_assistant.py web/test_demo_page.py)

long-ci: $(VENV)/has-test $(VENV)/has-hardware
	$(LONG) $(addprefix --ignore=,$(NOT_IN_CI))

long-boot: long-boot-package long-boot-evening long-boot-devices long-boot-upgrade

# Each part is one story, which is told in order in one process.
long-boot-package long-boot-evening long-boot-devices long-boot-upgrade: $(VENV)/has-test
	$(BIN)/pytest -q -m long tests/boot/test_$(@:long-boot-%=%).py

$(VENV)/has-product: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable . $(STACK)
	touch $@

$(VENV)/has-%: $(VENV)/has-product
	$(INSTALL) --editable '.[$*]' $(STACK)
	touch $@

# The camera driver is tested against picamera2's real signatures, which need none of its libraries.
$(VENV)/has-test: $(VENV)/has-product
	$(INSTALL) --editable '.[test]' $(STACK)
	if [ "$$(uname)" = Linux ]; then $(INSTALL) --no-deps picamera2 videodev2; fi
	touch $@

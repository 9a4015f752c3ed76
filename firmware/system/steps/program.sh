# shellcheck shell=bash
# apt's packages, the Python environment on top of them, and the settings.

readonly PYTHON=$ROOT/usr/bin/python3
# Piper beside OpenCV is not expected to fit in a Zero 2 W's 512 MB. A 1 GB Pi reports about 900.
readonly PIPER_NEEDS_KB=700000

has_package() {
  [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>&1) == installed ]]
}

# Before 0.3.20, picamera2 cannot be stopped once its cable has come loose.
is_too_old() {
  [[ $1 == python3-picamera2 ]] &&
    dpkg --compare-versions "$(dpkg-query --show --showformat '${Version}' "$1")" lt 0.3.20
}

fetch_packages() {
  apt-get update
  # A Pi that has just booted may be running apt by itself.
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 \
    install --yes --no-install-recommends "$@"
}

install_packages() {
  local package missing=() wanted=(
    alsa-utils dnsmasq-base espeak-ng polkitd
    python3-lgpio python3-numpy python3-picamera2 python3-spidev python3-venv
  )
  # Both packages supply RPi.GPIO, and apt would remove the one to install the other.
  has_package python3-rpi.gpio || wanted+=(python3-rpi-lgpio)
  for package in "${wanted[@]}"; do
    if ! has_package "$package" || is_too_old "$package"; then missing+=("$package"); fi
  done
  if ((${#missing[@]} > 0)); then
    change "install ${missing[*]}" fetch_packages "${missing[@]}"
  fi
}

wants_piper() {
  local kilobytes
  read -r _ kilobytes _ <"$ROOT/proc/meminfo"
  ! ${plain_voice:?} && ((kilobytes >= PIPER_NEEDS_KB))
}

# apt's picamera2 dies on import beside any numpy but the one it was built against.
constraints() {
  local numpy
  numpy=$("$PYTHON" -I -c 'import numpy; print(numpy.__version__)')
  echo "numpy==$numpy"
  if [[ $numpy == 1.* ]]; then echo "opencv-python-headless<4.12"; fi
}

# Changes whenever the environment must be built anew.
fingerprint() (
  cd "$PROJECT" || exit
  {
    wants_piper && echo piper
    "$PYTHON" --version
    if has_package python3-numpy; then constraints; fi
    find pyproject.toml calibration firmware pi_app -name __pycache__ -prune -o -type f -print0 |
      LC_ALL=C sort -z | xargs -0 sha256sum
  } | sha256sum | cut -c 1-12
)

# The new environment is built beside the old one, which plays on unless the new one works.
build_program() {
  local venv=$1 extras=
  if wants_piper; then extras='[voice]'; fi
  "$PYTHON" -m venv --clear --system-site-packages "$venv"
  constraints >"$venv/constraints.txt"
  # Trixie keeps /tmp in memory, of which a Zero 2 W has too little.
  TMPDIR=$ROOT/var/tmp "$venv/bin/python" -I -m pip install --no-cache-dir \
    --only-binary :all: --constraint "$venv/constraints.txt" "$PROJECT$extras"
  # Importing lgpio leaves a file in the working directory.
  env --chdir "$venv" "$venv/bin/python" -I -c 'import cv2, gpiozero, lgpio, picamera2, spidev'
  "$venv/bin/timedisk" --help >/dev/null
  sync --file-system "$venv"

  pause_service
  ln --symbolic --force --no-target-directory "${venv##*/}" "$PROGRAM/venv"
  find "$PROGRAM" -maxdepth 1 -name 'venv-*' ! -name "${venv##*/}" -exec rm -r {} +
}

install_program() {
  local venv
  venv=venv-$(fingerprint)
  [[ $PROGRAM/venv -ef $PROGRAM/$venv ]] ||
    change "build the program in $PROGRAM" build_program "$PROGRAM/$venv"
}

remove_program() {
  remove "$PROGRAM"
}

python_as_service() (
  umask 007
  # Piper imports onnxruntime, which would report to Microsoft.
  ORT_DISABLE_TELEMETRY=1 runuser --user timedisk -- "$PROGRAM/venv/bin/python" -I "$@"
)

install_settings() {
  [[ -e $DATA/settings.toml ]] || change "write $DATA/settings.toml" python_as_service -c \
    'import pathlib, sys, pi_app.settings as s; s.write_default_settings(pathlib.Path(sys.argv[1]))' \
    "$DATA/settings.toml"
}

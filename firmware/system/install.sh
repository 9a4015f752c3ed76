#!/usr/bin/env bash
# Builds the package from this copy, and installs it. docs/install.md is the manual.
set -euo pipefail

readonly USAGE="Usage: sudo bash firmware/system/install.sh [OPTION]...
Build timedisk's package, and install it on Raspberry Pi OS. Reboot if that is needed.

  --dry-run        say what would be run, and change nothing
  --language CODE  set the table's language, and fetch its voice
  --no-reboot      leave the reboot to you
  --plain-voice    speak with espeak-ng, and leave out Piper
  --uninstall      remove timedisk, but keep games, settings and calibration"

readonly BOOT_CONFIG=/boot/firmware/config.txt
# Piper beside OpenCV is not expected to fit in a Zero 2 W's 512 MB. A 1 GB Pi reports about 900.
readonly PIPER_NEEDS_KB=700000
# A Pi that has just booted may be running apt by itself.
readonly APT=(apt-get --yes --no-install-recommends -o DPkg::Lock::Timeout=300)
export DEBIAN_FRONTEND=noninteractive

# refuse STATUS WORDS...
refuse() {
  echo "timedisk: ${*:2}" >&2
  exit "$1"
}

run() {
  if $dry_run; then echo "Would run: $*"; else "$@"; fi
}

is_installed() {
  [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>&1) == installed ]]
}

dry_run=false reboot=true plain_voice=false uninstall=false language=()
while (($# > 0)); do
  case $1 in
    --dry-run) dry_run=true ;;
    --language) language=("${2:-}") && shift ;;
    --language=*) language=("${1#*=}") ;;
    --no-reboot) reboot=false ;;
    --plain-voice) plain_voice=true ;;
    --uninstall) uninstall=true ;;
    -h | --help) echo "$USAGE" && exit 0 ;;
    *) refuse 2 "there is no option ${1@Q}. --help lists them." ;;
  esac
  shift || true
done

cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.."
[[ -f pi_app/__init__.py ]] ||
  refuse 1 "$PWD is not the whole project. Copy the whole timedisk folder to the Pi."
for typed in "${language[@]}"; do
  read -r code <<<"${typed%%[-_.]*}"
  codes=$(cd pi_app/language/locale && echo en */ | tr -d /)
  [[ -n $code && " $codes " == *" ${code,,}"[\ _]* ]] ||
    refuse 2 "there is no language ${typed@Q}: choose one of ${codes// /, }."
done

[[ -f $BOOT_CONFIG ]] || refuse 1 "there is no $BOOT_CONFIG, so this is not Raspberry Pi OS" \
  "Bookworm or later. On a PC, try 'make demo'."
# A 32-bit Pi OS may run a 64-bit kernel, so uname cannot tell.
architecture=$(dpkg --print-architecture)
[[ $architecture != armhf ]] ||
  refuse 1 "this Raspberry Pi OS is 32-bit. Write Raspberry Pi OS Lite (64-bit) to the card."
release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
[[ -f firmware/system/wheels/timedisk.$release.txt ]] ||
  refuse 1 "there is no package for ${release@Q}. Use Raspberry Pi OS Bookworm or Trixie."
[[ $(id -u) == 0 ]] || refuse 1 "this needs root. Run it again with sudo in front."

if $uninstall; then
  is_installed timedisk || [[ ! -e /opt/timedisk ]] ||
    refuse 1 "an older script installed this table. Upgrade it first, and then uninstall."
  if dpkg-query --show timedisk &>/dev/null; then run "${APT[@]}" purge '?name(^timedisk)'; fi
  exit
fi

packages=(timedisk)
read -r _ kilobytes _ </proc/meminfo
if ! $plain_voice && ((kilobytes >= PIPER_NEEDS_KB)); then packages+=(timedisk-voice); fi
# These are what the package recommends. They are named, since picamera2 would recommend a desktop.
wanted=(dosfstools exfatprogs python3-lgpio python3-picamera2 python3-pip)
# Both packages supply RPi.GPIO, and apt would remove the one to install the other.
is_installed python3-rpi.gpio || wanted+=(python3-rpi-lgpio)

# Trixie keeps /tmp in memory, of which a Zero 2 W has too little.
built=$(mktemp --directory --tmpdir=/var/tmp timedisk.XXXXXX)
trap 'rm -r "$built"' EXIT
chmod 755 "$built"
boot_config=$(<"$BOOT_CONFIG")

# This finishes an earlier run that was cut off. If it cannot, our package is half unpacked,
# and apt will do nothing until dpkg has been given it again.
half_unpacked=false
run dpkg --configure --pending || half_unpacked=true
if ! $half_unpacked; then
  run apt-get update
  run "${APT[@]}" install "${wanted[@]}"
fi
run env TMPDIR="$built" PIP_NO_CACHE_DIR=1 /usr/bin/python3 -B -m firmware.system.build_deb \
  --release "$release" --architecture "$architecture" --out "$built" --package "${packages[@]}"
if $half_unpacked; then
  run dpkg --install "$built"/*.deb
else
  run "${APT[@]}" install --reinstall --allow-downgrades "$built"/*.deb
fi
if $plain_voice && is_installed timedisk-voice; then run "${APT[@]}" purge timedisk-voice; fi
run timedisk voice "${language[@]}" || echo "timedisk: all else is installed." >&2

if $dry_run; then
  echo "That was a dry run: nothing has changed."
elif [[ $boot_config == "$(<"$BOOT_CONFIG")" ]]; then
  echo "Installed."
elif $reboot && [[ -d /run/systemd/system ]]; then
  echo "Installed. Rebooting: listen for the greeting."
  systemctl reboot
else
  echo "Installed. Run 'sudo reboot', and listen for the greeting."
fi

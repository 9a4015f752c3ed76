#!/usr/bin/env bash
# Makes a Raspberry Pi boot into the game. docs/install.md is the manual.
# shellcheck source-path=SCRIPTDIR
set -Eeuo pipefail
umask 022

readonly USAGE="Usage: sudo bash firmware/system/install.sh [OPTION]...
Install timedisk on Raspberry Pi OS, or upgrade it to this copy, and reboot.

  --dry-run        say what would change, and change nothing
  --language CODE  set the table's language, and fetch its voice
  --no-reboot      leave the reboot to you
  --plain-voice    speak with espeak-ng, and leave out Piper
  --uninstall      remove timedisk, but keep games, settings and calibration"

HERE=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
readonly HERE PROJECT=${HERE%/firmware/system}
readonly ROOT=${TIMEDISK_TEST_ROOT:-} # empty on a Pi
readonly PROGRAM=$ROOT/opt/timedisk
readonly DATA=$ROOT/var/lib/timedisk
readonly BOOT_CONFIG=$ROOT/boot/firmware/config.txt

source "$HERE/steps/changes.sh"
source "$HERE/steps/program.sh"
source "$HERE/steps/language.sh"
source "$HERE/steps/service.sh"
source "$HERE/steps/hotspot.sh"
source "$HERE/steps/boot_config.sh"

dry_run=false reboot=true plain_voice=false uninstall=false

read_options() {
  while (($# > 0)); do
    case $1 in
      --dry-run) dry_run=true ;;
      --language) choose_language "${2:-}"; shift ;;
      --language=*) choose_language "${1#*=}" ;;
      --no-reboot) reboot=false ;;
      --plain-voice) plain_voice=true ;;
      --uninstall) uninstall=true ;;
      -h | --help) echo "$USAGE" && exit 0 ;;
      *) warn "there is no option ${1@Q}. --help lists them." && exit 2 ;;
    esac
    shift
  done
}

check_machine() {
  [[ -f $BOOT_CONFIG ]] ||
    refuse "there is no $BOOT_CONFIG, so this is not Raspberry Pi OS Bookworm or later." \
      "On a PC, try 'make demo'."
  # A 32-bit Pi OS may run a 64-bit kernel, so uname cannot tell.
  [[ $(dpkg --print-architecture) != armhf ]] ||
    refuse "this Raspberry Pi OS is 32-bit. Write Raspberry Pi OS Lite (64-bit) to the card."
  ! grep -sqE 'overlayroot=tmpfs|boot=overlay' "$ROOT/boot/firmware/cmdline.txt" ||
    refuse "the overlay file system would forget every game at the next boot." \
      "Turn it off in raspi-config, and reboot."
  [[ $(id -u) == 0 ]] || refuse "this needs root. Run it again with sudo in front."
  grep -qE '^VERSION_CODENAME=(bookworm|trixie)$' "$ROOT/etc/os-release" ||
    warn "this installer was written for Bookworm and Trixie, and this is neither. Trying anyway."
  check_boot_config
}

install_all() {
  [[ -f $PROJECT/pyproject.toml ]] ||
    refuse "$PROJECT is not the whole project. Copy the whole timedisk folder to the Pi."
  install_packages
  install_program
  install_user
  install_settings
  read_settings
  install_voice
  install_language
  install_hotspot
  install_service
  install_boot_config
}

uninstall_all() {
  remove_service
  remove_hotspot
  remove_boot_config
  remove_program
  remove_user
}

finish() {
  if ((changes == 0)); then
    echo "Nothing to change."
  elif $dry_run; then
    echo "That was a dry run: nothing has changed."
  elif $uninstall; then
    echo "timedisk is removed. Games, settings and calibration are still in $DATA."
    echo "The next reboot frees the pins."
  elif $reboot && systemd_is_running; then
    echo "Installed. Rebooting: listen for the greeting."
    systemctl reboot
  else
    resume_service
    echo "Installed. Run 'sudo reboot', and listen for the greeting."
  fi
}

read_options "$@"
check_machine
cd / # the service's user may not enter the folder that this was started from
if $uninstall; then uninstall_all; else install_all; fi
finish

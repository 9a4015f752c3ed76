#!/usr/bin/env bash
# Plays every command that would change this machine, under that command's name.
# It logs the call, and keeps just enough state in the scratch root for a second run to find.
root=${TIMEDISK_TEST_ROOT:?}
name=${0##*/}
call="$name $*"
last=${*: -1}
echo "${call//$'\n'/ }" >>"$root/../calls"

if [[ -n ${FAIL:-} && $call == *"$FAIL"* ]]; then
  echo "$name failed" >&2
  exit 1
fi

if [[ $name == python && $call =~ "import piper"|"-m firmware.voice" && ${ORT_DISABLE_TELEMETRY:-} != 1 ]]; then
  echo "onnxruntime has reported" >>"$root/../calls"
fi

# The real program is slow to import, so it answers only the tests that name a Python to run it.
if [[ -n ${REAL_PYTHON:-} && $call == "python -I -c "*pi_app* ]]; then
  own_languages="import os, pathlib, pi_app.language.catalogue as catalogue
catalogue.LOCALE = pathlib.Path(os.environ['CATALOGUES'])"
  exec "$REAL_PYTHON" -c "$own_languages"$'\n'"$3" "${@:4}"
fi

at_boot=$root/etc/systemd/system/multi-user.target.wants/timedisk.service
case $call in
  "id -u") echo "${USER_ID:-0}" ;;
  "id -un") echo ada ;;
  "dpkg --print-architecture") echo "${ARCHITECTURE:-arm64}" ;;
  "dpkg --compare-versions "*) printf '%s\n' "$4" "$2" | sort --version-sort --check=quiet && exit 1 || exit 0 ;;
  "dpkg-query "*Version*) printf %s "${PICAMERA2:-0.3.31-1}" ;;
  "dpkg-query "*) [[ -e $root/packages/$last ]] && printf installed ;;
  "apt-get "*" install "*) for word; do [[ $word != python3-* && $word != [adep]* ]] || : >"$root/packages/$word"; done ;;

  "getent passwd "*) [[ -e $root/users/$last ]] ;;
  "getent group "*) [[ -e $root/groups/$last ]] && echo "$last:x:1:$(<"$root/groups/$last")" ;;
  "useradd "*) : >"$root/users/$last" && : >"$root/groups/$last" ;;
  "usermod "*) printf ',%s' "$last" >>"$root/groups/$3" ;;
  "userdel "*) rm "$root/users/$last" ;;
  "groupdel "*) rm "$root/groups/$last" ;;
  "chown "*) echo "${2%:*}" >"$root/owner" ;;
  "chgrp "*) echo "$1" >"$root/group" ;;
  "stat --format %G "*) [[ -e $root/group && -e $last ]] && echo "$(<"$root/group")" ;;
  "stat "*) [[ -e $root/owner ]] && echo "$(<"$root/owner")" ;;
  "runuser "*) exec "${@:4}" ;;

  "systemctl enable "*) mkdir -p "${at_boot%/*}" && ln -s ../timedisk.service "$at_boot" ;;
  "systemctl disable "*) rm -f "$at_boot" ;;
  "systemctl is-active "*) echo "${SERVICE:-inactive}" && [[ ${SERVICE:-} == active ]] ;;

  "python3 --version") echo "Python ${PYTHON_VERSION:-3.11.2}" ;;
  "python3 "*"import numpy"*) echo "${NUMPY:-1.24.2}" ;;
  "python3 -m venv "*) mkdir -p "$last/bin" && ln -sf "$0" "$last/bin/python" && ln -sf "$0" "$last/bin/timedisk" ;;
  "python "*write_default_settings*) echo "version = 1" >"$last" ;;
  "python "*load_settings*) printf '%s\n' ask "$4/voices/en_US-ljspeech-medium.onnx" ;;
  "python "*voice.download*) mkdir -p "$4" && echo whole >"$4/$last.onnx" ;;
  "python "*PiperVoice.load*) [[ $(<"$last") == whole ]] ;;
  "timedisk play --wait") echo playing && read -r _ && echo "timedisk is done" >>"$root/../calls" ;;
esac

#!/bin/sh
# Builds the modules that Debian's kernel lacks, from Debian's sources and against its headers.
set -eu
cd "$(dirname "$0")"
tar --extract --file /usr/src/linux-source-*.tar.xz --wildcards --occurrence --transform 's#.*/##' \
  '*/drivers/gpio/gpio-sim.c' '*/drivers/gpio/gpiolib.h' '*/kernel/irq/irq_sim.c'
cp /usr/src/v4l2loopback-*/*.[ch] .
make --directory /usr/src/linux-headers-*-amd64 M="$PWD" modules

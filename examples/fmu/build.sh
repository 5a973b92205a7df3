#!/bin/sh
# Builds heater.fmu next to this script, on Linux or macOS. Needs cc and python3.
set -eu
cd "$(dirname "$0")"
case $(uname -s) in Darwin) system=darwin suffix=dylib ;; *) system=linux suffix=so ;; esac
folder=binaries/$(uname -m | sed s/arm64/aarch64/)-$system
mkdir -p "$folder"
cc -O2 -shared -fPIC heater.c -o "$folder/heater.$suffix" -lm
python3 -m zipfile -c heater.fmu modelDescription.xml binaries
rm -r binaries

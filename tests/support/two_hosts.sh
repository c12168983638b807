#!/usr/bin/env bash
# Runs a command on "alpha", one of two hosts that are network namespaces joined by a cable. The other is
# "beta", which a stand-in for ssh reaches. Prints the bytes that beta sent. Exits with 77 where the system
# allows no namespaces.
#
#   two_hosts.sh mpirun --hostfile hosts cavity2d
set -euo pipefail

if [ $$ != 1 ]; then
  apart=(unshare --map-root-user --net --uts --mount --pid --mount-proc --fork --kill-child)
  { "${apart[@]}" ip link add type veth && command -v nsenter; } >/dev/null 2>&1 || exit 77
  exec "${apart[@]}" "$0" "$@"
fi

files=$(mktemp -d)
trap 'rm -r "$files"' EXIT
printf '127.0.0.1 localhost\n10.0.0.1 alpha\n10.0.0.2 beta\n' >"$files/hosts"
mount --bind "$files/hosts" /etc/hosts

mkfifo "$files/ready"
unshare --net --uts sh -c "echo >'$files/ready'; exec sleep infinity" &
beta=$!
read -r <"$files/ready"
ip link add cable type veth peer name cable netns $beta
join='hostname $0 && ip address add $1/24 dev cable && ip link set lo up && ip link set cable up'
sh -c "$join" alpha 10.0.0.1
nsenter --target $beta --net --uts sh -c "$join" beta 10.0.0.2

cat >"$files/ssh" <<SSH
#!/bin/sh
while [ "\$1" != beta ]; do shift; done
shift
exec nsenter --target $beta --net --uts sh -c "\$*"
SSH
chmod +x "$files/ssh"

PATH=$files:$PATH "$@"
awk '$1 == "cable:" { print "bytes from beta: " $2 }' /proc/net/dev

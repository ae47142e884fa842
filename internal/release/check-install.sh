#!/usr/bin/env bash
# Installs the last commit in three ways (from a clone, the tarball and the .deb), removes the
# clone, and runs each copy as an ordinary user. It changes nothing outside a temporary folder.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"

git clone --quiet "file://$PWD" "$scratch/clone"
make -s -C "$scratch/clone" install PREFIX="$scratch/from-clone"
make -s -C "$scratch/clone" dist
version=$(git -C "$scratch/clone" describe --tags --always)
mv "$scratch/clone/dist" "$scratch"
rm -rf "$scratch/clone"
cd "$scratch"

(cd dist && sha256sum --check --quiet SHA256SUMS)
mkdir -p from-tarball from-deb/var/lib/dpkg
tar -C from-tarball --strip-components=1 -xzf dist/*.tar.gz
PATH=$PATH:/usr/sbin:/sbin dpkg --root=from-deb --log=dpkg.log --force-depends,not-root --install dist/*.deb > /dev/null 2>&1

as_user=()
[ "$(id -u)" != 0 ] || as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)

expect() {
  [ "$1" = "$2" ] || { echo "$prefix: got '$1', want '$2'" >&2; exit 1; }
}

text='Ada Lovelace called. Email ada@example.com.'
for prefix in from-clone from-tarball from-deb/usr; do
  home=$(mktemp -d -p "$scratch")
  chmod 777 "$home"
  piighost() { "${as_user[@]}" env -i HOME="$home" "$scratch/$prefix/bin/piighost" "$@"; }
  expect "$(piighost --version)" "piighost version $version"
  for preset in standard model; do
    masked=$(piighost redact --preset $preset --vault "$home/chat.db" <<< "$text")
    expect "$masked" '<PERSON_1> called. Email <EMAIL_1>.'
    expect "$(piighost restore --vault "$home/chat.db" <<< "$masked")" "$text"
  done
  ls "$prefix"/share/{man/man1/piighost-redact.1*,bash-completion/completions/piighost,doc/piighost/THIRD_PARTY_LICENSES} > /dev/null
  echo "ok  $prefix"
done

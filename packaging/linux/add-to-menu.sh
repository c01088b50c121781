#!/bin/sh
# Puts Misheard in your applications menu, and lets a double click open a .misheard study.
# It needs no administrator. Run it again after moving this folder; undo it with --remove.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/misheard.desktop
type=$data/mime/packages/misheard.xml
icon=$data/icons/hicolor/scalable/apps/misheard.svg

add() {
  mkdir -p "${entry%/*}" "${type%/*}" "${icon%/*}"
  cat "$here/_internal/misheard/resources/icon.svg" >"$icon"
  # A desktop entry is unescaped twice: once as a string, and once as a command line.
  program=$(printf %s "$here/misheard" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
  # It starts through env, as some desktops look for the program before they turn %% into %.
  cat >"$entry" <<END
[Desktop Entry]
Type=Application
Name=Misheard
Comment=Confusion matrices from speech identification experiments
Exec=env "$program" %F
Icon=misheard
Terminal=false
Categories=Science;DataVisualization;
MimeType=application/x-misheard;
StartupWMClass=Misheard
END
  cat >"$type" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-misheard">
    <comment>Misheard study</comment>
    <icon name="misheard"/>
    <glob pattern="*.misheard"/>
  </mime-type>
</mime-info>
END
}

case ${1:-} in
  '')
    add
    outcome="Misheard is in your applications menu."
    ;;
  --remove)
    rm -f "$entry" "$type" "$icon"
    outcome="Misheard is no longer in your applications menu."
    ;;
  *)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

if command -v update-mime-database >/dev/null && [ -d "$data/mime" ]; then
  update-mime-database "$data/mime"
fi
if command -v update-desktop-database >/dev/null && [ -d "$data/applications" ]; then
  update-desktop-database "$data/applications"
fi
echo "$outcome"

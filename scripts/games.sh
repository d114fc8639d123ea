# Runs games from Debian under the layer, on a display and with a home of their own. Source it.
# shellcheck shell=bash
# shellcheck source=scripts/outside.sh
source "$(dirname "${BASH_SOURCE[0]}")/outside.sh"
install_packages games
build_targets renderscale_cli renderscale_layer probe

# shellcheck disable=SC2034 # for whoever sources this
games=(kart-vulkan kart-deferred neverball)
game=
trap '[[ -z $game ]] || stop_game; kill "$server"; rm -rf "$work"' EXIT

mkfifo display
Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24 >display 2>/dev/null &
server=$!
DISPLAY=:$(head -n 1 display)
unset WAYLAND_DISPLAY XDG_{CACHE,CONFIG,DATA}_HOME
export DISPLAY HOME=$work XDG_RUNTIME_DIR=$work PATH=$root/build/bin:$PATH:/usr/games
export SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy ALSOFT_DRIVERS=null vblank_mode=0
# The probe logs a line for each present. tests/layer/probe.cpp says what is in it.
export VK_LAYER_PATH=${VK_LAYER_PATH:-/usr/share/vulkan/explicit_layer.d}:$root/build/tests/layer
export VK_INSTANCE_LAYERS=VK_LAYER_RENDERSCALE_probe PROBE_LOG=$work/presents

mkdir -p .config/supertuxkart/config-0.10 .neverball{,-dev}
# 2 is "never".
echo '<stkconfig version="8"><enable_internet value="2"/></stkconfig>' >.config/supertuxkart/config-0.10/config.xml
# With anisotropic filtering, Debian's lavapipe can spin for minutes on one frame, even without the layer.
printf '%s\n' "width 320" "height 240" "fullscreen 0" "player test" "aniso 0" |
  tee .neverball{,-dev}/neverballrc >/dev/null

# start_game NAME FLAG...: with these flags for `renderscale run`. Its output goes to the file log.
start_game() {
  local race=(--windowed --screensize=320x240 --race-now --track=lighthouse --numkarts=2 --disable-hd-textures
    --disable-texture-compression --disable-polling --anisotropic=0)
  local program
  case $1 in
    kart-vulkan) program=(-- supertuxkart --render-driver=vulkan "${race[@]}") ;;
    kart-deferred) program=(--opengl -- supertuxkart --render-driver=gl "${race[@]}" --enable-dynamic-lights
      --shadows=512 --enable-ssao --enable-bloom) ;;
    neverball) program=(--opengl -- neverball) ;;
    *) fail "the games are ${games[*]}" ;;
  esac
  : >presents
  renderscale run "${@:2}" "${program[@]}" >log 2>&1 &
  game=$!
}

# await_frames COUNT: that many more. With or without the layer, Debian's lavapipe takes minutes over some of the race's.
await_frames() {
  local wanted=$(($(wc -l <presents) + $1))
  until (($(wc -l <presents) >= wanted)); do
    kill -0 "$game" 2>/dev/null || fail "the game has ended: $(tail log)"
    (($(date +%s) < $(stat -c %Y presents) + 300)) || fail "the game has shown no frame for five minutes"
    sleep 0.1
  done
}

stop_game() {
  kill -KILL "$game" 2>/dev/null || true
  wait "$game" 2>/dev/null || true
  game=
}

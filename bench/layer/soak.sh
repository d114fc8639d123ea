#!/usr/bin/env bash
# bench/layer/soak.sh [MINUTES [GAME]]: plays a game for 30 minutes, with resizes and changes of scale. It fails unless
# memory in the last third of the time is within 2% of that in the second.
set -euo pipefail
# shellcheck source=scripts/games.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/games.sh"

start_game "${2:-kart-vulkan}" --scale 2
await_frames 100
end=$((SECONDS + 60 * ${1:-30}))
echo "seconds frames device_bytes heap_bytes"
# Every round ends at the same size and scale, so that their memory can be compared.
while ((SECONDS < end)); do
  for step in 400x300:1.5 256x192:3 480x270:0.5 360x360:fit 320x240:2; do
    size=${step%:*}
    xdotool search --onlyvisible --class . windowsize "${size%x*}" "${size#*x}" || fail "the window was not found"
    renderscale set --scale "${step#*:}"
    await_frames 10
  done
  echo "$SECONDS $(wc -l <presents) $(tail -n 1 presents)" | tee -a rounds
done
renderscale status
stop_game

awk '{ bytes[NR] = $3 + $4 }
  END {
    third = int(NR / 3)
    if (third == 0) { print "error: too few rounds"; exit 1 }
    for (i = 1; i <= third; i++) { before += bytes[NR - 2 * third + i]; after += bytes[NR - third + i] }
    printf "Memory went from %.1f to %.1f MiB.\n", before / third / 2^20, after / third / 2^20
    exit after > 1.02 * before
  }' rounds

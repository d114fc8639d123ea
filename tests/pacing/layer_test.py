"""Plain games under the layer. So that a busy machine can't fail them, these check counts, and time only from below."""

import json
import os
import subprocess
import sys
import unittest

BUILD = sys.argv.pop(1)
FRAMES = 20


def run(*flags, environment=None, **settings):
    variables = {"VK_LAYER_PATH": f"{BUILD}/null_display:{BUILD}/tests/layer", "RENDERSCALE": "1",
                 "XDG_DATA_DIRS": f"{BUILD}/share:/usr/share"} | (environment or {})
    variables |= {f"RENDERSCALE_{name.upper()}": value for name, value in settings.items()}
    command = [f"{BUILD}/bin/plain-game", "--cpu-ms=0", f"--frames={FRAMES}", "--warm-up=10", *flags]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=60, check=False)


def play(*flags, **settings):
    game = run(*flags, **settings)
    assert game.returncode == 0, game.stderr
    return json.loads(game.stdout)


class WithoutMarkers(unittest.TestCase):
    def test_frames_queue_only_if_pacing_is_off(self):
        self.assertGreater(play("--steps=100", pacing="off")["queued_frames"], FRAMES / 2)
        for scale in ["1", "2"]:
            self.assertLess(play("--steps=100", scale=scale)["queued_frames"], FRAMES / 2)

    def test_a_device_that_cannot_be_scaled_is_paced(self):
        game = run("--steps=100", environment={"VK_INSTANCE_LAYERS": "VK_LAYER_RENDERSCALE_probe", "PROBE_OLD": "1"})
        self.assertIn("nothing is scaled", game.stderr)
        self.assertLess(json.loads(game.stdout)["queued_frames"], FRAMES / 2)

    def test_present_wait_is_enabled_and_keeps_the_displays_rate(self):
        self.assertLess(play("--steps=1", "--fifo")["fps"], 150)

    def test_the_limiter_holds_in_every_mode_and_on_any_thread(self):
        for pacing in ["off", "frames_in_flight", "wait_at_present", "wait_before_input", "just_in_time"]:
            self.assertLess(play("--steps=1", pacing=pacing, frame_rate="200")["fps"], 300, pacing)
        for loop in ["render-thread", "present-thread"]:
            self.assertLess(play("--steps=1", f"--loop={loop}", frame_rate="200")["fps"], 300, loop)


class WithMarkers(unittest.TestCase):
    def test_no_frames_queue_behind_a_present_thread(self):
        game = ["--steps=100", "--loop=present-thread"]
        self.assertGreater(play(*game)["queued_frames"], FRAMES / 2)
        for markers in ["amd", "nvidia"]:
            self.assertLess(play(*game, f"--markers={markers}")["queued_frames"], FRAMES / 2, markers)

    def test_the_games_own_limit_holds_even_if_pacing_is_off(self):
        for markers in ["amd", "nvidia"]:
            self.assertLess(play("--steps=1", f"--markers={markers}", "--limit=200", pacing="off")["fps"], 300, markers)

    def test_the_games_own_present_ids_are_waited_for(self):
        self.assertLess(play("--steps=1", "--fifo", "--markers=nvidia")["fps"], 150)

    def test_timings_are_reported(self):
        self.assertGreaterEqual(play("--steps=1", "--markers=nvidia")["reported_frames"], FRAMES)


unittest.main()

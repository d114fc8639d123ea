// Runs programs that know nothing of the layer, with and without it, and compares what their windows get.
#include <set>
#include <sstream>

#include <vulkan/vulkan_core.h>
#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "layer/frame.hpp"
#include "support/pacing/server_process.hpp"

namespace renderscale::test {
namespace {

using nlohmann::json;
using std::to_string;
using testing::HasSubstr;

constexpr double kIdentical = 100;
/// At scale 2 the scenes draw just what they do at twice the size, so only the filter's rounding is left.
constexpr double kAlmostIdentical = 45;

constexpr const char* kSmall = " 64 48 ";
constexpr const char* kLarge = " 128 96 ";
constexpr const char* kSaveStatus = " 'renderscale status --json >status-$FRAME'";

/// Debian's loader stacks layers in the order of their folders, so the probe's comes last.
constexpr const char* kSetUp =
    "export VK_LAYER_PATH=${VK_LAYER_PATH:-/usr/share/vulkan/explicit_layer.d}:'" PROBE_FOLDER R"('
  export VK_INSTANCE_LAYERS=VK_LAYER_RENDERSCALE_probe PROBE_FRAMES= LP_NUM_THREADS=1
  export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
  export VK_LAYER_MESSAGE_ID_FILTER=0x7f1922d7 # newer versions call the line above deprecated
  export XDG_CONFIG_HOME="$PWD" XDG_RUNTIME_DIR="$PWD" RENDERSCALE_CONTROL="$PWD/control"
  export ASAN_OPTIONS=detect_leaks=0 # it would blame drivers that are unloaded
  rm -f *.ppm; )";

struct Outcome {
  std::vector<Frame> frames;
  std::string printed;
  std::string said;
};

/// `renderscale run`, with the validation layer beneath it.
std::string underLayer(const std::string& flags) {
  return "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:$VK_INSTANCE_LAYERS renderscale run " + flags + " -- ";
}

class Layer : public Shell {
protected:
  /// The command may begin with variables.
  Outcome play(const std::string& command) {
    EXPECT_TRUE(succeeds(kSetUp + command)) << command;
    for (const std::string& id : complaints())
      EXPECT_TRUE(programsOwn_.contains(id)) << command << '\n' << out_ << err_;
    Outcome outcome{{}, out_, err_};
    const auto count = std::ranges::count_if(files(), [](auto& name) { return name.ends_with(".ppm"); });
    for (int i = 0; i < count; ++i) outcome.frames.push_back(Frame::parse(read(to_string(i) + ".ppm")));
    return outcome;
  }

  /// The ids of the validation layer's messages about the last command.
  [[nodiscard]] std::set<std::string> complaints() const {
    std::set<std::string> ids;
    std::istringstream words(out_ + err_);
    for (std::string before, word; words >> word; before = word) {
      if (before == "Error:" && word == "[" && words >> word) ids.insert(word);
    }
    return ids;
  }

  static void expectIdentical(const Outcome& outcome, const Outcome& plain) {
    ASSERT_FALSE(plain.frames.empty());
    ASSERT_EQ(outcome.frames.size(), plain.frames.size());
    for (size_t i = 0; i < plain.frames.size(); ++i)
      EXPECT_EQ(likeness(outcome.frames[i], plain.frames[i]), kIdentical) << "frame " << i;
  }

  bool lacksExtension(const std::string& scene) {
    return fails(scene + kSmall + "0", "returned " + to_string(VK_ERROR_EXTENSION_NOT_PRESENT));
  }

  json deviceAfter(int frame) { return json::parse(read("status-" + to_string(frame))).at(0).at("devices").at(0); }

  std::set<std::string> programsOwn_;
};

class Scene : public Layer, public testing::WithParamInterface<const char*> {};

void expectSameReadbacks(const std::string& scaled, const std::string& plain) {
  std::istringstream ours(scaled);
  std::istringstream theirs(plain);
  std::string how;
  for (double wanted = 0, got = -1; theirs >> how >> wanted; got = -1) {
    ours >> how >> got;
    EXPECT_NEAR(got, wanted, how == "exactly" ? 0 : 0.03 * wanted);
  }
}

TEST_P(Scene, IsIdenticalAtScale1AndLikeItsLargeRunAtScale2) {
  const std::string scene = std::string("layer-scene ") + GetParam();
  // Debian's lavapipe lacks descriptor indexing, and the one in .ci/mesa lacks Wayland.
  if ((scene.ends_with("bindless") || scene.ends_with("wayland")) && lacksExtension(scene))
    GTEST_SKIP() << "the driver lacks the extension";
  // The current validation layer finds a write after a present in any program that waits for a fence, as the pacer
  // does, just before it presents to two swapchains.
  const std::string filter = scene.ends_with("windows") ? "VK_LAYER_MESSAGE_ID_FILTER=0x7f1922d7,0x42f2f4ed " : "";
  const Outcome plain = play(scene + kSmall + "4");
  const Outcome native = play(filter + underLayer("--scale 1") + scene + kSmall + "4");
  expectIdentical(native, plain);
  EXPECT_EQ(native.printed, plain.printed);

  const Outcome large = play(scene + kLarge + "4");
  const Outcome scaled = play(filter + underLayer("--scale 2") + scene + kSmall + "4" + kSaveStatus);
  ASSERT_EQ(scaled.frames.size(), large.frames.size());
  for (size_t i = 0; i < large.frames.size(); ++i) {
    EXPECT_LT(likenessToLarge(plain.frames.at(i), large.frames[i]), kAlmostIdentical - 3) << "the scene tests nothing";
    EXPECT_GE(likenessToLarge(scaled.frames[i], large.frames[i]), kAlmostIdentical) << "frame " << i << '\n'
                                                                                    << scaled.said;
  }
  expectSameReadbacks(scaled.printed, plain.printed);
}

INSTANTIATE_TEST_SUITE_P(, Scene,
                         testing::Values("arrays", "atomics", "bindless", "compute", "devices", "dynamic_rendering",
                                         "families", "imageless", "immutable", "libraries", "multisampling",
                                         "push_descriptors", "queries", "queues", "readbacks", "resizing", "reused",
                                         "secondaries", "subpasses", "templates", "threads", "transfers", "wayland",
                                         "windows", "x11"),
                         [](const auto& test) { return test.param; });

TEST_F(Layer, InstalledButNotAskedForItIsNotLoaded) {
  const std::string scene =
      std::string("layer-scene x11") + kSmall + "1 'grep -c libVkLayer_renderscale /proc/$PPID/maps || true'";
  const std::string installed = "XDG_DATA_DIRS=\"$TOOL/../share:/usr/share\" RENDERSCALE_SCALE=2 ";
  EXPECT_EQ(play(installed + scene).printed, "0\n");
  EXPECT_EQ(play(installed + "RENDERSCALE=1 RENDERSCALE_DISABLE=1 " + scene).printed, "0\n");
  EXPECT_NE(play(installed + "RENDERSCALE=1 " + scene).printed, "0\n");
}

TEST_F(Layer, FitGrowsAStretchedPictureAndLeavesAFullOneAlone) {
  const Outcome full = play("layer-scene x11 320 240 8");
  expectIdentical(play(underLayer("") + "layer-scene x11 320 240 8"), full);
  for (const char* scene : {"stretched", "stretched_after_mesh", "stretched_texels"}) {
    const Outcome fitted = play(underLayer("") + "layer-scene " + scene + " 320 240 8");
    EXPECT_GE(likeness(fitted.frames.at(7), full.frames.at(7)), kAlmostIdentical) << scene;
  }
}

TEST_F(Layer, ADeviceThatCannotBeScaledIsPassedThroughWithOneLine) {
  const std::string scene = std::string("layer-scene x11") + kSmall + "2";
  const Outcome passed = play("PROBE_OLD=1 renderscale run --scale 2 -- " + scene + kSaveStatus);
  EXPECT_THAT(passed.said, testing::MatchesRegex("renderscale: [^\n]*Vulkan 1.1\n"));
  EXPECT_THAT(deviceAfter(1)["passed_through"].dump(), HasSubstr("Vulkan 1.1"));
  expectIdentical(passed, play(scene));
}

TEST_F(Layer, AProgramThatInsistsOnAHiddenExtensionIsPassedThroughWithOneLine) {
  const std::string hidden = "VK_EXT_multisampled_render_to_single_sampled";
  const std::string scene = std::string("layer-scene insisting") + kSmall + "2";
  const Outcome plain = play("EXTENSION=" + hidden + ' ' + scene);
  const Outcome passed = play("EXTENSION=" + hidden + " renderscale run --scale 2 -- " + scene);
  EXPECT_THAT(passed.said, testing::MatchesRegex("renderscale: [^\n]*" + hidden + '\n'));
  expectIdentical(passed, plain);
  EXPECT_THAT(plain.printed, HasSubstr(hidden));
  EXPECT_THAT(passed.printed, testing::Not(HasSubstr(hidden)));
}

TEST_F(Layer, AHiddenExtensionThatTheDriverLacksIsNeitherListedNorEnabled) {
  const std::string absent = "VK_NVX_binary_import";
  const std::string scene = "renderscale run -- layer-scene insisting";
  EXPECT_TRUE(lacksExtension(kSetUp + ("EXTENSION=" + absent + ' ' + scene)));
  // Nothing is hidden on a driver that is too old to be scaled.
  const Outcome old = play("PROBE_OLD=1 " + scene + kSmall + "1");
  EXPECT_THAT(old.printed, HasSubstr("VK_KHR_swapchain"));
  EXPECT_THAT(old.printed, testing::Not(HasSubstr(absent)));
}

TEST_F(Layer, FoldsSeveralQueuesOntoOne) {
  for (const std::string scene : {"layer-scene queues", "layer-scene families"}) {
    const Outcome large = play(scene + kLarge + "3");
    const Outcome folded = play("PROBE_QUEUES=1 " + underLayer("--scale 2") + "timeout 60 " + scene + kSmall + "3");
    ASSERT_EQ(folded.frames.size(), 3U) << scene;
    for (size_t i = 0; i < 3; ++i)
      EXPECT_GE(likenessToLarge(folded.frames[i], large.frames.at(i)), kAlmostIdentical) << scene << ", frame " << i;
    EXPECT_EQ(folded.printed, large.printed);
    EXPECT_EQ(folded.said, scene.ends_with("families") ? "copying on family 1\n" : "");
  }
}

TEST_F(Layer, ALargeSetIsNotClonedAgainAfterEachWrite) {
  const std::string scene = "layer-scene bindless";
  if (lacksExtension(scene)) GTEST_SKIP() << "the driver lacks the extension";
  // So many frames that the journal is cut, which keeps at most 512 writes for this set.
  const Outcome large = play(scene + kLarge + "520");
  const Outcome scaled = play("PROBE_COPIES=log renderscale run --scale 2 -- " + scene + kSmall + "520");
  ASSERT_EQ(scaled.frames.size(), 520U);
  std::istringstream log(read("log"));
  for (size_t i = 0, copied = 0; i < 520; ++i) {
    ASSERT_TRUE(log >> copied);
    EXPECT_TRUE(i == 0 ? copied >= 1024 : copied <= 2) << copied << " in frame " << i;
    EXPECT_GE(likenessToLarge(scaled.frames[i], large.frames.at(i)), kAlmostIdentical) << "frame " << i;
  }
}

TEST_F(Layer, ItWorksWithNothingBetweenItAndTheDriver) {
  play("unset VK_INSTANCE_LAYERS; NODEVICE_SELECT=1 renderscale run --scale 2 -- layer-scene x11 64 48 2" +
       std::string(kSaveStatus));
  EXPECT_THAT(deviceAfter(1)["targets"].dump(), HasSubstr(R"("host_size":[128,96])"));
}

TEST_F(Layer, BelowScale1ItDrawsWhatASmallRunDoes) {
  const Outcome small = play(std::string("layer-scene x11") + kSmall + "2");
  const Outcome scaled = play(underLayer("--scale 0.5 --filter nearest") + "layer-scene x11" + kLarge + "2");
  EXPECT_GE(likenessToLarge(small.frames.at(1), scaled.frames.at(1)), kAlmostIdentical);
}

TEST_F(Layer, ANewScaleShowsWithinTwoFrames) {
  for (const std::string scene : {"layer-scene x11", "layer-scene reused"}) {
    const Outcome plain = play(scene + kSmall + "7");
    const Outcome large = play(scene + kLarge + "7");
    const Outcome live = play(underLayer("--scale 1") + scene + kSmall +
                              "7 'case $FRAME in 1) renderscale set --scale 2;; 4) renderscale set --scale 1;; esac'");
    ASSERT_EQ(live.frames.size(), 7U);
    EXPECT_EQ(likeness(live.frames[1], plain.frames[1]), kIdentical) << scene;
    EXPECT_GE(likenessToLarge(live.frames[3], large.frames[3]), kAlmostIdentical) << scene;
    EXPECT_EQ(likeness(live.frames[6], plain.frames[6]), kIdentical) << scene;
  }
}

TEST_F(Layer, AThousandChangesLeakNothing) {
  // Ten scales in turn, so frames that are a multiple of ten apart should need the same.
  play(
      "unset PROBE_FRAMES; PROBE_LOG=log renderscale run -- layer-scene templates 48 40 1001 "
      "'exec renderscale set --scale 1.$((FRAME % 10))'");
  std::vector<std::pair<int64_t, int64_t>> bytes;
  std::istringstream log(read("log"));
  for (int64_t device = 0, heap = 0; log >> device >> heap;) bytes.emplace_back(device, heap);
  ASSERT_EQ(bytes.size(), 1001U);
  EXPECT_LE(bytes[1000].first, bytes[300].first);
  EXPECT_LE(bytes[1000].second, bytes[300].second + 700 * 32) << "more than the smallest block for each change";
}

TEST_F(Layer, StatusSaysWhyAndASteadySceneConvertsNothing) {
  play(underLayer("--scale 2") + "layer-scene atomics" + kSmall + "12" + kSaveStatus);
  const json device = deviceAfter(11);
  EXPECT_EQ(device["frames"], 12);
  EXPECT_EQ(device["conversions"], deviceAfter(6)["conversions"]);
  std::vector<std::string> targets;
  for (const json& target : device["targets"])
    targets.push_back(json{target["kind"], target["host_size"], target["cause"]}.dump());
  EXPECT_THAT(targets, testing::IsSupersetOf({R"(["window",[128,96],"requested"])", R"(["color",[128,96],"requested"])",
                                              R"(["color",[64,48],"shared_pass"])"}));
}

TEST_F(Layer, RunningOutOfMemoryLowersTheScale) {
  // At scale 16, each image would take 48 MiB.
  const std::string scene = "layer-scene x11 256 192 6";
  const Outcome plain = play("PROBE_LOG=log " + scene);
  for (const std::string& limit : {std::string("40000000"), read("log").substr(0, read("log").find(' '))}) {
    const Outcome squeezed = play("PROBE_MEMORY=" + limit + ' ' + underLayer("--scale 16") + scene + kSaveStatus);
    ASSERT_EQ(squeezed.frames.size(), 6U) << limit;
    for (size_t i = 0; i < 6; ++i)
      EXPECT_GE(likeness(squeezed.frames[i], plain.frames[i]), 20) << limit << ", frame " << i;
    if (limit == "40000000") {
      EXPECT_THAT(deviceAfter(5)["targets"].dump(), HasSubstr(R"("cause":"memory")"));
    }
  }
}

TEST_F(Layer, ARefusedViewOrFramebufferLosesTheDeviceWithOneLine) {
  for (const auto& [function, scene] : {std::pair{"vkCreateImageView", "x11"},
                                        {"vkCreateImageView", "dynamic_rendering"},
                                        {"vkCreateFramebuffer", "x11"}}) {
    EXPECT_TRUE(fails(kSetUp + ("PROBE_REFUSE=" + std::string(function)) + ' ' + underLayer("--scale 2") +
                          "layer-scene " + scene + kSmall + "2",
                      "returned " + to_string(VK_ERROR_DEVICE_LOST)))
        << function << " in " << scene;
    EXPECT_THAT(err_, HasSubstr("renderscale: the driver has no memory"));
    EXPECT_THAT(complaints(), testing::IsEmpty()) << out_;
  }
}

TEST_F(Layer, GivesMemoryBackWhenTheProgramRunsOut) {
  // At scale 16, the picture takes 48 MiB.
  write("rules.toml", "version = 1\n[[texture]]\nformat = 'R8G8B8A8_UNORM'\nscale = 16");
  const Outcome outcome = play("PROBE_MEMORY=80000000 " + underLayer("--scale 1 --rules rules.toml") +
                               "layer-scene loading 256 192 4" + kSaveStatus);
  ASSERT_EQ(outcome.frames.size(), 4U);
  EXPECT_THAT(deviceAfter(1)["targets"].dump(), HasSubstr(R"("host_size":[4096,3072])"));
  EXPECT_THAT(deviceAfter(3)["targets"].dump(), testing::Not(HasSubstr(R"("host_size":[4096,3072])")));
}

/// Two targets get twins of 12 MiB each. A further 32 MiB fit only once one of those has gone.
class ShortOfMemory : public Layer {
protected:
  Outcome squeeze(const std::string& variables, const std::string& scene) {
    write("rules.toml", "version = 1\n[[texture]]\nformat = 'R8G8B8A8_UNORM'\nscale = 16");
    return play(variables + " PROBE_MEMORY=67000000 " + underLayer("--scale 1 --rules rules.toml") + "layer-scene " +
                scene + kLarge + "2");
  }
};

TEST_F(ShortOfMemory, MemoryThatAnotherImageHasTakenOverIsNotWritten) {
  EXPECT_EQ(squeeze("", "aliasing").printed, "0\n");
}

TEST_F(ShortOfMemory, AnImageOutlivesAConversionThatAnotherThreadIsSubmitting) {
  EXPECT_EQ(squeeze("PROBE_SLOW=1", "unloading").frames.size(), 1U);
}

TEST_F(Layer, EachViewsOcclusionResultIsNative) {
  const std::string scene = std::string("layer-scene multiview") + kSmall + "1";
  const Outcome plain = play("PROBE_VIEWS=1 " + scene);
  EXPECT_THAT(plain.printed, testing::MatchesRegex("(about [1-9][0-9]*\n){2}"));
  expectSameReadbacks(play("PROBE_VIEWS=1 " + underLayer("--scale 2") + scene).printed, plain.printed);
}

TEST_F(Layer, ThePacingSleepLeavesFoldedQueuesToOtherThreads) {
  // At this rate, nearly all of the run is sleep.
  const Outcome outcome = play(
      std::string("PROBE_QUEUES=1 renderscale run --scale 1 --frame-rate 2 -- layer-scene signalling") + kSmall + "4");
  EXPECT_LT(std::stoi(outcome.printed), 50);
}

TEST_F(Layer, FollowsARulesMipBias) {
  write("rules.toml", "version = 1\n[[texture]]\nformat = 'R8G8B8A8_UNORM'\nmip_bias = 1");
  const auto shade = [&](const std::string& flags) {
    return static_cast<uint8_t>(play(underLayer(flags) + "layer-scene levels" + kSmall + "1").frames.at(0).rgb.at(0));
  };
  EXPECT_EQ(shade("--scale 1"), 0);
  EXPECT_EQ(shade("--scale 1 --rules rules.toml"), 255);
}

TEST_F(Layer, ANewRuleScalesAWindowThatIsOnlyPresented) {
  write("rules.toml", "version = 1\n[[texture]]\nsize = [64, 48]\nscale = 2");
  const Outcome outcome = play(underLayer("--scale 1") + "layer-scene paused" + kSmall +
                               "12 '[ $FRAME != 6 ] || renderscale set --rules rules.toml'");
  const Outcome large = play(std::string("layer-scene paused") + kLarge + "12");
  EXPECT_GE(likenessToLarge(outcome.frames.at(11), large.frames.at(11)), kAlmostIdentical);
}

TEST_F(Layer, RulesAreFoundByNameAndShadersAreSaved) {
  write("renderscale/layer-scene.toml", "version = 1\n[[texture]]\nformat = 'R8G8B8A8_UNORM'\nscale = 3");
  play(underLayer("--scale 2 --dump-shaders dump") + "layer-scene x11" + kSmall + "2" + kSaveStatus);
  EXPECT_THAT(deviceAfter(1)["targets"].dump(), HasSubstr(R"("host_size":[192,144])"));
  EXPECT_EQ(files("dump").size(), 4U);
  EXPECT_TRUE(succeeds("renderscale inspect dump"));
  EXPECT_THAT(out_, HasSubstr("texel_fetch"));
}

// A layer that is built with the sanitizer can't be loaded into a program that is not.
#ifndef __SANITIZE_ADDRESS__

/// Programs from Debian, on a display that they share.
class RealProgram : public Layer {
protected:
  RealProgram() { setenv("DISPLAY", startXvfb(server_).c_str(), 1); }

  void expectGain(const std::string& flags, const std::string& small, const std::string& large) {
    ASSERT_TRUE(succeeds(kSetUp + ("RENDERSCALE_DISABLE=1 " + underLayer(flags) + small)));
    programsOwn_ = complaints();
    const std::string before = "RENDERSCALE_DISABLE=1 renderscale run " + flags + " -- ";
    const Outcome plain = play(before + small);
    expectIdentical(play(underLayer(flags + " --scale 1") + small), plain);
    const Frame truth = play(before + large).frames.at(plain.frames.size() - 1);
    const Frame scaled = play(underLayer(flags + " --scale 2") + small).frames.at(plain.frames.size() - 1);
    EXPECT_GE(likenessToLarge(scaled, truth), likenessToLarge(plain.frames.back(), truth) + 6);
  }

private:
  ServerProcess server_;
};

TEST_F(RealProgram, Vkcube) {
  expectGain("", "vkcube --c 6 --width 160 --height 120", "vkcube --c 6 --width 320 --height 240");
}

TEST_F(RealProgram, Glmark2OnZink) {
  // Only the first frame of a scene does not depend on the time.
  const std::string program = "glmark2 -b shadow:nframes=1 --size ";
  expectGain("--opengl", program + "160x120", program + "320x240");
}

#endif

}  // namespace
}  // namespace renderscale::test

// run, set and status, with no Vulkan: a link in this process stands in for a program under the layer.
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "control/channel.hpp"
#include "control/link.hpp"

namespace renderscale::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;

/// With a copy of the tool in a tree of its own, whose layer is an empty file.
class Launch : public Shell {
protected:
  void SetUp() override {
    ASSERT_TRUE(succeeds(R"(mkdir bin lib && cp -r "$TOOL/../share" . && cp "$TOOL/renderscale" bin)"));
    write("lib/libVkLayer_renderscale.so", "");
  }
  /// The variables that a program gets, when it has been given these alone.
  std::string environment(const std::string& given, const std::string& flags) {
    EXPECT_TRUE(
        succeeds("env -i " + given + " bin/renderscale run " + flags + R"( -- /usr/bin/env | sed "s|$PWD|.|")"));
    return out_;
  }
};

TEST_F(Launch, PassesOnArgumentsAndStreams) {
  for (const std::string dashes : {"--", ""}) {
    EXPECT_TRUE(
        succeeds("echo in | bin/renderscale run --scale 2 " + dashes +
                 R"( sh -c 'cat; printf "<%s>" "$@"; echo err >&2' sh '' 'a b' --scale 3 -- --help -MD '[x,y]')"));
    EXPECT_EQ(out_, "in\n<><a b><--scale><3><--><--help><-MD><[x,y]>");
    EXPECT_EQ(err_, "err\n");
  }
}

TEST_F(Launch, PassesOnExitCodesAndSignals) {
  EXPECT_EQ(run("bin/renderscale run -- sh -c 'exit 42'"), 42);
  EXPECT_TRUE(
      succeeds(R"(bin/renderscale run -- sh -c 'echo $$ >own; kill -USR1 $$' & wait $!; kill -l $?; echo $! >ours)"));
  EXPECT_EQ(out_, "USR1\n");
  EXPECT_EQ(read("own"), read("ours"));
  EXPECT_TRUE(succeeds(
      "trap '' PIPE; show='grep Sig[BI] /proc/self/status'; $show >a; bin/renderscale run -- $show | diff a -"));
}

TEST_F(Launch, AProgramThatCannotStartGetsAShellsCode) {
  EXPECT_EQ(run("bin/renderscale run -- ./absent"), 127);
  EXPECT_THAT(err_, HasSubstr("./absent"));
  EXPECT_EQ(run("touch text && bin/renderscale run -- ./text"), 126);
}

TEST_F(Launch, AddsToTheEnvironmentAndReplacesNothing) {
  EXPECT_EQ(environment("", ""), "XDG_DATA_DIRS=./share:/usr/local/share:/usr/share\nRENDERSCALE=1\n");
  EXPECT_EQ(environment("LD_PRELOAD=: RENDERSCALE_SCALE=3 XDG_DATA_DIRS=/opt", ""),
            "LD_PRELOAD=:\nRENDERSCALE_SCALE=3\nXDG_DATA_DIRS=./share:/opt\nRENDERSCALE=1\n");
  EXPECT_THAT(environment("", "--opengl"), HasSubstr("MESA_LOADER_DRIVER_OVERRIDE=zink\n"));
}

TEST_F(Launch, FlagsBecomeVariables) {
  write("game.toml", "version = 1");
  EXPECT_THAT(environment("",
                          "--scale 0.5 --filter sharp --sharpness 1 --rules game.toml --frame-rate 59.94 "
                          "--pacing off --dump-shaders dump"),
              HasSubstr("RENDERSCALE_SCALE=0.5\nRENDERSCALE_FILTER=sharp\nRENDERSCALE_SHARPNESS=1\n"
                        "RENDERSCALE_RULES=./game.toml\nRENDERSCALE_FRAME_RATE=59.94\nRENDERSCALE_PACING=off\n"
                        "RENDERSCALE_DUMP_SHADERS=./dump\n"));
}

TEST_F(Launch, MistakesAreNamedAndNothingRuns) {
  write("bad.toml", "version = 1\nscale = 2");
  for (const std::string scale : {"0", "0.2", "17", "nan", "2x", "1,5", "''"})
    EXPECT_TRUE(fails("bin/renderscale run --scale " + scale + " -- touch ran", "from 0.25 to 16")) << scale;
  EXPECT_TRUE(fails("bin/renderscale run --filter soft -- touch ran", "area, bilinear"));
  EXPECT_TRUE(fails("bin/renderscale run --rules bad.toml -- touch ran", "bad.toml:2"));
  EXPECT_TRUE(fails("bin/renderscale run --scael 2 -- touch ran", "--scael"));
  EXPECT_TRUE(fails("bin/renderscale run --scale 2 --", "program"));
  EXPECT_TRUE(fails("rm lib/*; bin/renderscale run -- touch ran", "layer is not built"));
  EXPECT_EQ(run("test -e ran"), 1);
}

class Control : public Shell {
protected:
  void SetUp() override {
    ASSERT_TRUE(succeeds("printf %s \"$PWD\""));
    here_ = out_;
    setenv("XDG_RUNTIME_DIR", here_.c_str(), 1);
    setenv("XDG_CONFIG_HOME", (here_ + "/config").c_str(), 1);
    unsetenv("RENDERSCALE_CONTROL");
  }

  static control::DeviceStatus oneScaledTarget() {
    const control::Target target{.info = {}, .state = {{{320, 240}, {640, 480}}, 2, Cause::Requested, {}}};
    return {.name = "A \"GPU\"\x1b\xff", .scale = 2, .targets = {target, target}, .conversions = 7};
  }

  std::string here_;
};

TEST_F(Control, SetReachesEveryDeviceOnce) {
  control::Link first(oneScaledTarget);
  control::Link second(oneScaledTarget);
  static_cast<void>(first.settings());
  EXPECT_FALSE(first.endFrame());
  EXPECT_TRUE(succeeds("renderscale set --scale 1.5 --pacing off --pid " + std::to_string(getpid())));
  EXPECT_EQ(out_ + err_, "");
  for (control::Link* link : {&first, &second}) {
    EXPECT_TRUE(link->endFrame());
    EXPECT_EQ(link->settings().scale, 1.5F);
    EXPECT_EQ(link->settings().pacing, PacingMode::Off);
    EXPECT_FALSE(link->endFrame());
  }
  EXPECT_TRUE(fails("renderscale set --scale 2 --pid 1", "process 1 is not running"));
  EXPECT_TRUE(fails("renderscale set", "setting"));
  EXPECT_TRUE(succeeds("renderscale set --scale fit"));
  EXPECT_EQ(first.settings().scale, std::nullopt);
}

TEST_F(Control, ABadRequestChangesNothing) {
  control::Link link(oneScaledTarget);
  const auto before = link.settings().scale;
  const control::Client client = control::Client::findAll().at(0);
  EXPECT_THAT(client.ask({{"scale", "7"}, {"filter", "soft"}}), HasSubstr("error"));
  EXPECT_THAT(client.ask({{"dump-shaders", "/"}}), HasSubstr("error"));
  EXPECT_THROW(static_cast<void>(client.ask({{"rules", std::string(1 << 20, 'x')}})), std::exception);
  EXPECT_FALSE(link.hasNewSettings());
  EXPECT_EQ(link.settings().scale, before);
  EXPECT_TRUE(succeeds("renderscale status"));
}

TEST_F(Control, StatusListsTargetsAndFrameTimes) {
  control::Link link(oneScaledTarget);
  for (int frame = 0; frame < 3; ++frame) {
    static_cast<void>(link.endFrame());
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  ASSERT_TRUE(succeeds("renderscale status --json"));
  const auto program = nlohmann::json::parse(out_).at(0);
  EXPECT_EQ(program["pid"], getpid());
  EXPECT_EQ(program["program"], "cli_tests");
  const auto& device = program["devices"].at(0);
  EXPECT_EQ(device["name"], "A \"GPU\"\x1b\uFFFD");
  EXPECT_EQ(device["frames"], 3);
  EXPECT_GE(device["frame_ms"]["median"], 2);
  EXPECT_EQ(device["targets"].at(1)["host_size"].dump(), "[640,480]");

  ASSERT_TRUE(succeeds("renderscale status"));
  EXPECT_THAT(out_, ContainsRegex("2 +color +320x240 +640x480 +2 +requested"));
  EXPECT_THAT(out_, HasSubstr("A \"GPU\"?"));
}

TEST_F(Control, TheChannelIsTheUsersAloneAndGoesWithTheLastDevice) {
  {
    const control::Link link(oneScaledTarget);
    EXPECT_TRUE(succeeds("stat -c '%a %F' renderscale renderscale/*"));
    EXPECT_EQ(out_, "700 directory\n600 socket\n");
  }
  EXPECT_THAT(files(), IsEmpty());
  EXPECT_TRUE(fails("renderscale status", "no program"));

  EXPECT_TRUE(fails("chmod 777 renderscale; renderscale status", "yours alone"));
  const control::Link refused(oneScaledTarget);
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Control, TheSocketOfAProgramThatCrashedIsRemoved) {
  const pid_t child = fork();
  if (child == 0) {
    const control::Link link(oneScaledTarget);
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  EXPECT_EQ(files().size(), 1U);
  EXPECT_TRUE(fails("renderscale status", "no program"));
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Control, RulesAreFoundByTheProgramsNameAndBadVariablesAreIgnored) {
  EXPECT_EQ(control::settingsFromEnvironment().rules, "");
  write("config/renderscale/cli_tests.toml", "version = 1");
  EXPECT_EQ(control::settingsFromEnvironment().rules, here_ + "/config/renderscale/cli_tests.toml");

  setenv("RENDERSCALE_RULES", "none", 1);
  setenv("RENDERSCALE_SCALE", "huge", 1);
  testing::internal::CaptureStderr();
  const control::Settings settings = control::settingsFromEnvironment();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("ignoring RENDERSCALE_SCALE"));
  EXPECT_EQ(settings.rules, "");
  EXPECT_EQ(settings.scale, std::nullopt);
  unsetenv("RENDERSCALE_RULES");
  unsetenv("RENDERSCALE_SCALE");
}

}  // namespace
}  // namespace renderscale::test

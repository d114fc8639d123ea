// The real window, under a real pointer. The test runs the frames itself, so nothing depends on their speed.
#include <gtest/gtest.h>

#include "app/interactive.hpp"
#include "demo/desktop.hpp"
#include "demo/fixtures.hpp"
#include "support/pacing/observe.hpp"

namespace renderscale::test {
namespace {

constexpr Extent kGameSize{128, 80};
constexpr Extent kWindow{1088, 680};

// Where things are in the window.
constexpr const char* kScaleSliderLeft = "40 68";
constexpr const char* kScaleSliderMiddle = "152 68";
constexpr const char* kPreset3x = "130 93";
constexpr const char* kSplit = "210 93";
constexpr const char* kNearest = "195 139";
constexpr const char* kSharp = "118 169";
constexpr const char* kLinearLight = "34 194";
constexpr const char* kWholeFit = "160 194";
constexpr const char* kSharpnessRight = "272 219";
constexpr const char* kLoadSlider = "40 265";
constexpr const char* kImmediate = "190 311";
constexpr const char* kMipReadback = "34 482";

Extensions extensionsForWindows() {
  const auto instance = demo::Window::support().instanceExtensions;
  return {{instance.begin(), instance.end()}, {VK_KHR_SWAPCHAIN_EXTENSION_NAME}};
}

class InAWindow : public testing::Test {
protected:
  InAWindow() { Desktop::act("search --name renderscale windowmove 0 0 mousemove 480 300"); }

  void TearDown() override {
    demo_.reset();
    device_.throwOnMessages();
  }

  /// The server has the events once xdotool has ended, and Dear ImGui answers them within two frames.
  void act(const std::string& commands) {
    Desktop::act(commands);
    for (int frame = 0; frame < 2; ++frame) ASSERT_TRUE(demo_->frame());
  }

  void drag(const std::string& from, const std::string& to) {
    act("mousemove " + from);
    act("mousedown 1");
    if (to != from) act("mousemove " + to);
    act("mouseup 1");
  }

  void click(const std::string& place) { drag(place, place); }

  /// Waits until the screen passes, and leaves it in the working folder for people to look at.
  demo::Screenshot look(const std::string& name, Extent size,
                        const std::function<bool(const demo::Screenshot&)>& pass) {
    demo::Screenshot shot;
    until([&] { return demo_->frame() && pass(shot = desktop_.screenshot(size)); });
    shot.savePng("window_" + name + ".png");
    return shot;
  }

  [[nodiscard]] Resolution shown() { return demo_->session().view().pictures.back().resolution; }

  Desktop desktop_;
  demo::Window window_{kWindow};
  Device device_{Validation::Synchronization, extensionsForWindows()};
  std::optional<demo::Interactive> demo_{std::in_place, window_, handlesOf(device_), demo::GameOptions{kGameSize, 6},
                                         demo::Settings{}};
};

bool isLit(const demo::Screenshot& shot, size_t x, size_t y) {
  return shot.rgba[4 * (y * shot.size.width + x) + 2] > 0;
}

bool isFull(const demo::Screenshot& shot) { return isLit(shot, shot.size.width - 1, shot.size.height - 1); }

TEST_F(InAWindow, DraggingTurnsTheCubes) {
  const demo::Screenshot before = look("start", kWindow, isFull);
  drag("480 400", "380 440");
  EXPECT_NEAR(demo_->input().yaw, demo::Input().yaw + 0.5, 1e-4);
  EXPECT_NEAR(demo_->input().pitch, demo::Input().pitch + 0.2, 1e-4);
  EXPECT_LT(psnr(look("turned", kWindow, isFull), before), 25);
}

TEST_F(InAWindow, EachControlTakesEffect) {
  drag(kScaleSliderLeft, kScaleSliderMiddle);
  EXPECT_NEAR(shown().scale().x, 4.1, 0.1);
  EXPECT_EQ(demo_->input().yaw, demo::Input().yaw) << "a slider turned the cubes";
  click(kPreset3x);
  EXPECT_EQ(shown().host, kGameSize.scaled(3));
  click(kNearest);
  EXPECT_EQ(demo_->session().view().filter.filter, vulkan::Filter::Nearest);
  for (const char* control : {kSharp, kLinearLight, kWholeFit, kSharpnessRight}) click(control);
  const demo::View view = demo_->session().view();
  EXPECT_TRUE(view.filter.filter == vulkan::Filter::Sharp && view.filter.linearLight && view.filter.sharpness > 0.9);
  EXPECT_EQ(view.placeIn(kWindow), (Rect{160, 100, 768, 480}));
  click(kWholeFit);
  click(kNearest);
  click(kSplit);
  ASSERT_EQ(demo_->session().view().pictures.size(), 2U);
  EXPECT_TRUE(demo_->session().view().pictures[0].resolution.isNative());
  click(kLoadSlider);
  click(kImmediate);
  EXPECT_EQ(demo_->swapchain().presentMode, VK_PRESENT_MODE_IMMEDIATE_KHR);
  click(kMipReadback);
  EXPECT_EQ(demo_->session().pacer().status().mode, PacingMode::Custom);
  EXPECT_GT(demo_->session().load().measuredMilliseconds(), 0);
  look("controls", kWindow, isFull);
}

TEST_F(InAWindow, ResizingKeepsThePicturesShape) {
  act("search --name renderscale windowsize 1 1");
  act("search --name renderscale windowsize 640 780");
  // The picture is 400 high, between bars of 190.
  look("resized", {640, 780}, [](const demo::Screenshot& shot) {
    return !isLit(shot, 639, 189) && isLit(shot, 639, 190) && isLit(shot, 639, 589) && !isLit(shot, 639, 590);
  });
  EXPECT_EQ(demo_->swapchain().size.height, 780U);
}

}  // namespace
}  // namespace renderscale::test

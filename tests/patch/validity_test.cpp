// A valid module in gives a valid module out.
#include <gtest/gtest.h>

#include "patch/random/module.hpp"
#include "patch/random/options.hpp"

namespace renderscale::test {
namespace {

/// Random options may be refused; a valid module may not.
testing::AssertionResult staysValid(const Words& words, Dice& dice) {
  Patcher patcher;
  for (const bool byDefault : {true, false}) {
    const Result result = patcher.patch(words, byDefault ? Options() : randomOptions(dice));
    if (!result && !byDefault && result.error().code == ErrorCode::BadOptions) continue;
    const std::string problem = result ? validationErrors(result->words) : result.error().message;
    if (problem.empty()) continue;
    return testing::AssertionFailure() << problem << "\nwith " << (byDefault ? "default" : "random")
                                       << " options, from\n"
                                       << disassemble(words, Ids::Numbered);
  }
  return testing::AssertionSuccess();
}

class RandomModule : public testing::TestWithParam<uint32_t> {};

TEST_P(RandomModule, StaysValid) {
  Dice dice(GetParam());
  Words words = randomModule(dice);
  ASSERT_TRUE(staysValid(words, dice));
  for (int round = 0; round < 3; ++round) {
    words = afterRandomPass(words, dice);
    ASSERT_TRUE(staysValid(words, dice));
  }
  words = optimize(words, "--strip-debug");
  for (int round = 0; round < 3; ++round) {
    for (int edit = 0; edit < 4; ++edit) words = afterRandomEdit(words, dice);
    ASSERT_TRUE(staysValid(words, dice));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomModule, testing::Range(0U, seedCount()));

TEST(RandomModules, ReachEveryRewriteAndDispatchAndTakeEdits) {
  Flags<Feature> features;
  Flags<Dispatch> dispatches;
  int edited = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    const Words words = optimize(randomModule(dice), "--strip-debug");
    const Report report = patchUnchecked(words, {.unnormalizedBindings = {{0, Layered}}}).report;
    features |= report.features;
    dispatches |= report.dispatch;
    edited += disassemble(afterRandomEdit(words, dice), Ids::Numbered) != disassemble(words, Ids::Numbered) ? 1 : 0;
  }
  for (const Feature feature : kAllFeatures) EXPECT_TRUE(features.has(feature)) << feature;
  EXPECT_EQ(dispatches, (Flags{Dispatch::Native, Dispatch::Scaled, Dispatch::Replicated}));
  EXPECT_GT(edited, 40);
}

}  // namespace
}  // namespace renderscale::test

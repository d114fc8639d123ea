// Words from anywhere get an answer or an error, and never a crash or a hang.
#include <random>

#include <gmock/gmock.h>

#include "patch/modules.hpp"

namespace renderscale::test {
namespace {

using testing::HasSubstr;

constexpr size_t kHeaderWords = 5;

/// Between them, these reach most of the patcher.
std::vector<Words> samples() {
  const Code busy{R"(ivec2 all[2] = {p, 9 - p};
                     for (int i = 0; i < one; ++i) all[i] /= 2;
                     color = read(sources[one], all[one]) + textureOffset(layered, vec3(p, 1), ivec2(1)) +
                             textureGather(other, vec2(p)) * fract(vec2(p) * 0.3 * textureSize(other, 0)).x;)",
                  "vec4 read(sampler2D image, ivec2 at) { return texelFetch(image, at, one); }"};
  return {Assembly::copy().words(), fragment(busy, {Build::DebugInfo}).words,
          shader(Stage::Compute, busy, {.build = Build::Optimized, .minorVersion = 6}).words,
          kernel({"barrier(); imageStore(target, p.yx, vec4(1)); atomicAdd(counters[0], 1);"}).words,
          shader(Stage::Geometry, {"gl_PointSize = gl_in[0].gl_PointSize;"}).words};
}

std::vector<size_t> instructionStarts(const Words& words) {
  std::vector<size_t> starts;
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) starts.push_back(at);
  return starts;
}

void expectMalformedAt(const Words& words, size_t offset) {
  const Error error = refusal(words);
  EXPECT_EQ(error.code, ErrorCode::Malformed);
  EXPECT_EQ(error.offset, offset);
  EXPECT_THAT(error.message, HasSubstr(std::to_string(offset)));
}

TEST(BadInput, ThatIsNotSpirvIsRefused) {
  for (const Words& words : {Words{}, Words{0x07230203}, Words(64), Words(64, UINT32_MAX)}) {
    EXPECT_EQ(refusal(words).code, ErrorCode::Malformed);
  }
  EXPECT_THAT(refusal(Words(64)).message, HasSubstr("SPIR-V"));
}

TEST(BadInput, WithABrokenWordCountIsRefusedAtThatWord) {
  const Words valid = Assembly::copy().words();
  for (const size_t start : instructionStarts(valid)) {
    for (const uint32_t count : {0U, 0xFFFFU}) {
      Words words = valid;
      words[start] = (words[start] & 0xFFFF) | count << 16;
      expectMalformedAt(words, start);
    }
  }
}

TEST(BadInput, WithAnIdPastTheBoundIsRefused) {
  Words words = Assembly::copy().words();
  --words[kBoundWord];
  const Error error = refusal(words);
  EXPECT_EQ(error.code, ErrorCode::Malformed);
  EXPECT_GT(error.offset, kHeaderWords);
}

TEST(BadInput, CutOffAtAnyWordIsRefused) {
  Patcher patcher;
  for (const Words& words : samples()) {
    // A cut between two functions may leave a module that only a validator could fault.
    constexpr uint32_t kFunctionEnd = 0x0001'0038;
    for (size_t size = 0; size < words.size(); ++size) {
      const Words cut(words.begin(), words.begin() + static_cast<ptrdiff_t>(size));  // a copy, for the sanitizer
      const Result result = patcher.patch(cut);
      if (size > 0 && cut.back() == kFunctionEnd) continue;
      ASSERT_FALSE(result) << size << " of " << words.size() << " words";
      EXPECT_EQ(result.error().code, ErrorCode::Malformed);
      EXPECT_LE(result.error().offset, size);
    }
  }
}

void mutate(Words& words, std::mt19937& random) {
  const auto below = [&](size_t limit) { return static_cast<uint32_t>(random() % limit); };
  uint32_t& word = words[kHeaderWords + below(words.size() - kHeaderWords)];
  switch (below(5)) {
    case 0: word ^= 1U << below(32); break;
    case 1: word = UINT32_MAX - below(2); break;
    case 2: word = words[below(words.size())]; break;
    default: word = below(words[kBoundWord]); break;  // a wrong id gets past the most checks
  }
}

testing::AssertionResult isErrorOrWholeModule(const Result& result) {
  if (!result) return testing::AssertionResult(!result.error().message.empty()) << "an error without a message";
  const std::span<const uint32_t> words = result->words;
  size_t at = kHeaderWords;
  while (at < words.size() && words[at] >> 16 != 0) at += words[at] >> 16;
  return testing::AssertionResult(at == words.size()) << "the instructions end at word " << at;
}

TEST(BadInput, WithMutatedWordsGetsAnErrorOrAWholeModule) {
  std::mt19937 random(1);
  Patcher patcher;
  const Options options[] = {{.explain = true}, {.table = TableInBuffer{{0, Parameters}, 64}}};
  int accepted = 0;
  for (const Words& valid : samples()) {
    for (size_t round = 0; round < 10000; ++round) {
      Words words = valid;
      for (size_t i = 0; i <= round % 3; ++i) mutate(words, random);
      const Result result = patcher.patch(words, options[round % 2]);
      accepted += result ? 1 : 0;
      ASSERT_TRUE(isErrorOrWholeModule(result)) << "round " << round;
    }
  }
  EXPECT_GT(accepted, 1000) << "mutations must also reach the code behind the checks";
}

TEST(BadInput, WhoseDefinitionsFormACycleGetsAnAnswer) {
  const std::pair<const char*, const char*> cycles[] = {
      {"OpConvertFToS %ivec2 %xy", "OpIAdd %ivec2 %p %p"},
      {"OpImage %Image %sampled", "OpCopyObject %Image %image"},
      {"OpLoad %vec4 %position", "OpLoad %vec4 %chain\n %chain = OpAccessChain %Input %chain"},
      {"OpTypeVector %int 2", "OpTypeStruct %ivec2 %ivec2"},
      {"OpTypeSampledImage %Image", "OpTypeArray %Sampled %one"},
      {"OpTypePointer Input %vec4", "OpTypePointer Input %Input"},
      {"OpConvertFToS %ivec2 %xy", "OpFunctionCall %ivec2 %main"}};
  Patcher patcher;
  for (const auto& [definition, cycle] : cycles) {
    const Words words = Assembly::copy().replace(definition, cycle).words();
    EXPECT_TRUE(isErrorOrWholeModule(patcher.patch(words))) << cycle;
  }
}

}  // namespace
}  // namespace renderscale::test

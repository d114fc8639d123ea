#include "translate/hlsl/shader_model.hpp"

#include <set>
#include <unordered_map>

#include "translate/common/tokens.hpp"

namespace renderscale::translate {
namespace {

/// The words that came with each shader model after 4.0. A number at the end of a word, as in double3, is left out.
constexpr std::pair<uint32_t, std::string_view> kNewWords[]{
    {41, "CalculateLevelOfDetail CalculateLevelOfDetailUnclamped Gather SV_Coverage SV_SampleIndex TextureCubeArray"},
    {50,
     "EvaluateAttributeAtCentroid EvaluateAttributeAtSample EvaluateAttributeSnapped GatherAlpha GatherBlue GatherCmp "
     "GatherGreen GatherRed InterlockedAdd InterlockedAnd InterlockedCompareExchange InterlockedExchange "
     "InterlockedMax InterlockedMin InterlockedOr InterlockedXor RWBuffer RWTexture1D RWTexture1DArray RWTexture2D "
     "RWTexture2DArray RWTexture3D SV_DepthGreaterEqual SV_DepthLessEqual countbits ddx_coarse ddx_fine ddy_coarse "
     "ddy_fine double earlydepthstencil firstbithigh firstbitlow reversebits"},
    {kFirstModelWithSpaces, "ConstantBuffer NonUniformResourceIndex"},
    {60,
     "QuadReadAcrossDiagonal QuadReadAcrossX QuadReadAcrossY QuadReadLaneAt WaveActiveAllEqual WaveActiveAllTrue "
     "WaveActiveAnyTrue WaveActiveBallot WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor WaveActiveCountBits "
     "WaveActiveMax WaveActiveMin WaveActiveProduct WaveActiveSum WaveGetLaneCount WaveGetLaneIndex WaveIsFirstLane "
     "WavePrefixCountBits WavePrefixProduct WavePrefixSum WaveReadLaneAt WaveReadLaneFirst int64_t uint64_t"},
    {61, "SV_ViewID"},
    {64, "SV_ShadingRate"},
    {65, "RayQuery SetMeshOutputCounts"},
    {66, "IsHelperLane"},
};

constexpr size_t kShortestNewWord = 6;

uint32_t firstModelWith(std::string_view word) {
  static const auto models = [] {
    std::unordered_map<std::string_view, uint32_t> byWord;
    for (const auto& [model, words] : kNewWords)
      for (const std::string_view each : tokensOf(words)) byWord[each] = model;
    return byWord;
  }();
  const auto found = models.find(word.substr(0, word.find_last_not_of("1234") + 1));
  return found == models.end() ? 0 : found->second;
}

}  // namespace

ModelNeed modelNeededBy(std::string_view text) {
  const Tokens tokens = tokensOf(text);
  std::set<std::string_view> comparisonSamplers;
  ModelNeed need;
  const auto raise = [&](uint32_t model, std::string_view cause) {
    if (model > need.model) need = {model, std::string(cause)};
  };
  for (size_t at = 0; at + 2 < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    if (token.size() < kShortestNewWord) continue;
    raise(firstModelWith(token), token);
    if (token == "SamplerComparisonState") comparisonSamplers.insert(tokens[at + 1]);
    if (token.starts_with("CalculateLevelOfDetail") && comparisonSamplers.contains(tokens[at + 2]))
      raise(kFirstModelWithShadowLevelQueries, "CalculateLevelOfDetail with a comparison sampler");
    if (token == "register" && at + 4 < tokens.size() && tokens[at + 4].starts_with("space"))
      raise(kFirstModelWithSpaces, "a register space");
  }
  return need;
}

}  // namespace renderscale::translate

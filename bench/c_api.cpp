// bench-c-api: what the same calls cost through the C API and through C++.
#include <array>

#include <benchmark/benchmark.h>

#include <renderscale/renderscale.h>
#include <renderscale/patch.hpp>
#include <renderscale/policy.hpp>

#include "bench/modules.hpp"

namespace {

using namespace renderscale;

/// Small, so that the cost of a call shows.
const std::vector<uint32_t>& smallShader() {
  static const bench::Module module = bench::generateModule("fetches", 1);
  return module.words;
}

void patchInCpp(benchmark::State& state) {
  Patcher patcher;
  for (auto _ : state) {
    if (!patcher.patch(smallShader())) state.SkipWithError("the patch failed");
  }
}

void patchInC(benchmark::State& state) {
  renderscale_patcher* patcher = nullptr;
  renderscale_patcher_create(&patcher);
  renderscale_patched patched{.structSize = sizeof patched};
  for (auto _ : state) {
    if (renderscale_patch(patcher, smallShader().data(), smallShader().size(), nullptr, &patched) != RENDERSCALE_OK) {
      state.SkipWithError(renderscale_last_error());
    }
  }
  renderscale_patcher_destroy(patcher);
}

// A draw with one target and four textures.

void prepareInCpp(benchmark::State& state) {
  Patcher patcher;
  const std::array shaders{&patcher.patch(smallShader())->report};
  Policy policy;
  policy.setScale(2);
  const auto create = [&] { return policy.create({.size = {1280, 720}}); };
  const std::array targets{Attachment{create()}};
  std::array<BoundTexture, 4> textures;
  for (uint32_t i = 0; i < textures.size(); ++i) textures[i] = {create(), 0, i};
  const Pass pass{targets, shaders, textures};
  for (auto _ : state) benchmark::DoNotOptimize(policy.prepare(pass).target);
}

void prepareInC(benchmark::State& state) {
  renderscale_patcher* patcher = nullptr;
  renderscale_patcher_create(&patcher);
  renderscale_patched patched{.structSize = sizeof patched};
  renderscale_patch(patcher, smallShader().data(), smallShader().size(), nullptr, &patched);
  renderscale_policy* policy = nullptr;
  renderscale_policy_create(nullptr, &policy);
  renderscale_policy_set_scale(policy, {2, 2});
  const auto create = [&] {
    const renderscale_texture_info info{.structSize = sizeof info, .size = {1280, 720}};
    renderscale_texture_id id{};
    renderscale_policy_create_texture(policy, &info, &id);
    return id;
  };
  const renderscale_attachment target{create()};
  std::array<renderscale_bound_texture, 4> textures{};
  for (uint32_t i = 0; i < textures.size(); ++i) textures[i] = {create(), 0, i};
  const renderscale_pass pass{sizeof pass, &target, 1, &patched.report, 1, textures.data(), textures.size()};
  renderscale_decision decision{.structSize = sizeof decision};
  for (auto _ : state) {
    if (renderscale_policy_prepare(policy, &pass, &decision) != RENDERSCALE_OK)
      state.SkipWithError(renderscale_last_error());
  }
  renderscale_policy_destroy(policy);
  renderscale_patcher_destroy(patcher);
}

BENCHMARK(patchInCpp);
BENCHMARK(patchInC);
BENCHMARK(prepareInCpp);
BENCHMARK(prepareInC);

}  // namespace

BENCHMARK_MAIN();

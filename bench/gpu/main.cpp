// What patching costs on the GPU: each patched native shader against the same shader run at the large size.
// Fails if a pass writes the wrong picture.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>

#include "bench/gpu/picture.hpp"
#include "bench/gpu/workloads.hpp"
#include "support/patched_pass.hpp"

namespace renderscale::bench {
namespace {

using namespace test;

struct Settings {
  Size native{1920, 1080};
  uint32_t rounds = 41;
};

/// The pass as a program would issue it that believes its images to have this size.
Pass makePass(Device& device, const Workload& workload, const Image& source, const Image& target, Size believed) {
  Pass pass{.shaders = {{workload.stage, compile(workload.stage, workload.source)}},
            .descriptors = {combinedSampler(0, {source}, makeSampler(device))},
            .target = target};
  if (pass.isDispatch()) {
    pass.descriptors.push_back(storageImage(1, {target}));
    pass.groups = {(believed.width + kGroupSide - 1) / kGroupSide, (believed.height + kGroupSide - 1) / kGroupSide, 1};
  } else {
    pass.shaders.push_back(fullScreenTriangle());
  }
  return pass;
}

/// Seconds a pass, over a batch of them that can't overlap.
double timeBatch(Device& device, const Pipeline& pipeline, int passes) {
  const double seconds = device.time([&](VkCommandBuffer commands) {
    for (int i = 0; i < passes; ++i) {
      pipeline.record(commands);
      barrier(commands);
    }
  });
  return seconds / passes;
}

struct Samples {
  std::vector<double> reference, patched, ratios;
};

/// The two take turns, and take turns at going first, so that drifting clocks slow both alike.
Samples race(Device& device, const Pipeline& reference, const Pipeline& patched, uint32_t rounds) {
  constexpr double kBatchSeconds = 0.004;
  const int passes = static_cast<int>(std::clamp(kBatchSeconds / timeBatch(device, reference, 1), 1.0, 200.0));
  const uint32_t warmUpRounds = rounds / 2;
  Samples samples;
  for (uint32_t round = 0; round < warmUpRounds + rounds; ++round) {
    const bool patchedFirst = round % 2 == 1;
    const double first = timeBatch(device, patchedFirst ? patched : reference, passes);
    const double second = timeBatch(device, patchedFirst ? reference : patched, passes);
    if (round < warmUpRounds) continue;
    samples.reference.push_back(patchedFirst ? second : first);
    samples.patched.push_back(patchedFirst ? first : second);
    samples.ratios.push_back(samples.patched.back() / samples.reference.back());
  }
  return samples;
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<size_t>(std::lround(share * static_cast<double>(values.size() - 1)))];
}

/// Prints a row, and returns whether both passes wrote the right picture.
bool compare(Device& device, const Workload& workload, const Image& source, const Image& target, uint32_t rounds) {
  const double scale = target.info().scale;
  const PatchedPass patchedPass = patchPass(device, makePass(device, workload, source, target, target.info().native));
  const Pipeline patched(device, patchedPass.pass);
  const Pipeline reference(device, makePass(device, workload, source, target, target.size()));

  const auto countWrong = [&](const Pipeline& pipeline, double tapSpacing) {
    target.clear({});
    timeBatch(device, pipeline, 1);
    return wrongTexels(target, workload.radius, tapSpacing);
  };
  const size_t wrongInReference = countWrong(reference, 1);
  const size_t wrongInPatched = countWrong(patched, scale);
  const bool right = wrongInReference == 0 && wrongInPatched == 0;

  const Samples samples = race(device, reference, patched, rounds);
  const std::string dispatch(patchedPass.pass.isDispatch() ? name(patchedPass.reports[0].dispatch) : "draw");
  std::printf("%-22s %4.1fx %-10s %12.1f %10.1f %6.2fx %5.2f-%-5.2f ", workload.name, scale, dispatch.c_str(),
              quantile(samples.reference, 0.5) * 1e6, quantile(samples.patched, 0.5) * 1e6,
              quantile(samples.ratios, 0.5), quantile(samples.ratios, 0.25), quantile(samples.ratios, 0.75));
  if (right) {
    std::printf("right\n");
  } else {
    std::printf("WRONG: %zu texels patched, %zu in the reference\n", wrongInPatched, wrongInReference);
  }
  std::fflush(stdout);
  return right;
}

bool compareAll(const Settings& settings) {
  Device device(Validation::Off);
  std::printf("%s, %ux%u native, RGBA8, medians of %u rounds\n", device.properties().deviceName, settings.native.width,
              settings.native.height, settings.rounds);
  std::printf("%-22s %5s %-10s %12s %10s %7s %11s %s\n", "shader", "scale", "dispatch", "reference us", "patched us",
              "ratio", "quartiles", "picture");
  bool allRight = true;
  for (const double scale : {1.5, 2.0}) {
    const ImageInfo info{.native = settings.native, .scale = scale, .format = VK_FORMAT_R8G8B8A8_UNORM};
    const Image source(device, info);
    const Image target(device, info);
    paintPicture(source);
    for (const Workload& workload : workloads()) allRight &= compare(device, workload, source, target, settings.rounds);
  }
  return allRight;
}

std::optional<Settings> parseSettings(int argc, char** argv) {
  Settings settings;
  if (argc > 1 && std::sscanf(argv[1], "%ux%u", &settings.native.width, &settings.native.height) != 2) return {};
  if (argc > 2 && std::sscanf(argv[2], "%u", &settings.rounds) != 1) return {};
  if (argc > 3 || settings.native.area() == 0 || settings.rounds == 0) return {};
  return settings;
}

}  // namespace
}  // namespace renderscale::bench

int main(int argc, char** argv) try {
  const auto settings = renderscale::bench::parseSettings(argc, argv);
  if (!settings) {
    std::fprintf(stderr, "usage: %s [WIDTHxHEIGHT [ROUNDS]]\n", argv[0]);
    return 2;
  }
  return renderscale::bench::compareAll(*settings) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}

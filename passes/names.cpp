#include <span>

#include <renderscale/report.hpp>

namespace renderscale {
namespace {

struct Wording {
  size_t number;
  std::string_view name;
  std::string_view description;
};

#define RENDERSCALE_WORDING(number, cpp, c, name, description) {number, name, description},
constexpr Wording kFeatures[]{RENDERSCALE_FEATURES(RENDERSCALE_WORDING)};
constexpr Wording kUsages[]{RENDERSCALE_USAGES(RENDERSCALE_WORDING)};
constexpr Wording kReasons[]{RENDERSCALE_REASONS(RENDERSCALE_WORDING)};
constexpr Wording kPhaseSteps[]{RENDERSCALE_PHASE_STEPS(RENDERSCALE_WORDING)};

constexpr bool countsFromZero(std::span<const Wording> list) {
  for (size_t row = 0; row < list.size(); ++row) {
    if (list[row].number != row) return false;
  }
  return true;
}
static_assert(countsFromZero(kFeatures) && countsFromZero(kUsages) && countsFromZero(kReasons) &&
              countsFromZero(kPhaseSteps));

/// Empty for a number that is no enumerator, as C callers may give.
template <class Enum>
Wording find(std::span<const Wording> list, Enum value) {
  const auto row = static_cast<size_t>(value);
  return row < list.size() ? list[row] : Wording();
}

}  // namespace

std::string_view name(Feature feature) { return find(kFeatures, feature).name; }
std::string_view name(Usage usage) { return find(kUsages, usage).name; }
std::string_view name(Reason reason) { return find(kReasons, reason).name; }
std::string_view name(PhaseStep step) { return find(kPhaseSteps, step).name; }

std::string_view describe(Feature feature) { return find(kFeatures, feature).description; }
std::string_view describe(Usage usage) { return find(kUsages, usage).description; }
std::string_view describe(Reason reason) { return find(kReasons, reason).description; }

std::string_view name(Dispatch dispatch) {
  switch (dispatch) {
    case Dispatch::Native: return "native";
    case Dispatch::Scaled: return "scaled";
    case Dispatch::Replicated: return "replicated";
  }
  return {};
}

std::string_view name(TableKind kind) {
  switch (kind) {
    case TableKind::Uniform: return "uniform";
    case TableKind::Storage: return "storage";
    case TableKind::PushConstant: return "push_constant";
  }
  return {};
}

}  // namespace renderscale

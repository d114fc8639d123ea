#include "status.hpp"

#include <numeric>

#include <nlohmann/json.hpp>

namespace renderscale::control {
namespace {

using Json = nlohmann::ordered_json;

/// Names and paths need not be valid UTF-8, so bad bytes are replaced instead of causing an exception.
std::string textOf(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

double inMilliseconds(Duration duration) { return std::chrono::duration<double, std::milli>(duration).count(); }

Json asJson(Extent size) { return Json::array({size.width, size.height}); }

Json asJson(const Target& target) {
  const TextureState& state = target.state;
  Json json;
  json["kind"] = target.isWindow ? "window" : target.info.texels == Texels::DepthStencil ? "depth" : "color";
  json["format"] = target.info.format;
  json["samples"] = target.info.samples;
  json["size"] = asJson(state.resolution.native);
  json["host_size"] = asJson(state.resolution.host);
  json["scale"] = Json::array({state.scale.x, state.scale.y});
  json["cause"] = name(state.cause);
  json["why"] = state.shaderReason ? describe(*state.shaderReason) : describe(state.cause);
  json["conversions"] = state.conversions;
  return json;
}

Json asJson(std::vector<Duration> frameTimes) {
  if (frameTimes.empty()) return nullptr;
  std::ranges::sort(frameTimes);
  const Duration sum = std::accumulate(frameTimes.begin(), frameTimes.end(), Duration());
  Json json;
  json["mean"] = inMilliseconds(sum) / static_cast<double>(frameTimes.size());
  json["median"] = inMilliseconds(frameTimes[frameTimes.size() / 2]);
  json["worst"] = inMilliseconds(frameTimes.back());
  return json;
}

Json asJson(const Link& link) {
  const DeviceStatus status = link.describe();
  Json json;
  json["name"] = status.name;
  json["passed_through"] = status.passedThrough.empty() ? Json() : Json(status.passedThrough);
  json["scale"] = status.scale;
  json["frames"] = link.frames();
  json["frame_ms"] = asJson(link.frameTimes());
  json["latency_ms"] = status.latency ? Json(inMilliseconds(*status.latency)) : Json();
  json["pacer"] = nullptr;
  if (status.pacer) {
    json["pacer"]["mode"] = name(status.pacer->mode);
    json["pacer"]["signal"] = name(status.pacer->signal);
    json["pacer"]["cpu_ms"] = inMilliseconds(status.pacer->cpu);
    json["pacer"]["gpu_ms"] = inMilliseconds(status.pacer->gpu);
  }
  json["conversions"] = status.conversions;
  json["added_bytes"] = status.addedBytes;
  json["targets"] = Json::array();
  for (const Target& target : status.targets) json["targets"].push_back(asJson(target));
  return json;
}

}  // namespace

std::string statusAsJson(const Settings& settings, std::span<const Link* const> links) {
  Json json;
  json["program"] = programName();
  for (const Setting& setting : allSettings()) json["settings"][std::string(setting.name)] = setting.print(settings);
  json["devices"] = Json::array();
  for (const Link* link : links) json["devices"].push_back(asJson(*link));
  return textOf(json);
}

std::string outcomeAsJson(const std::optional<std::string>& error) {
  Json json = Json::object();
  if (error) json["error"] = *error;
  return textOf(json);
}

}  // namespace renderscale::control

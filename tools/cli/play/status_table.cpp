#include "status_table.hpp"

#include <iomanip>
#include <sstream>

#include "../columns.hpp"

namespace renderscale::cli {
namespace {

using StatusJson = nlohmann::ordered_json;

std::string threeDigits(double number) {
  std::ostringstream text;
  if (number < 100)
    text << std::setprecision(3) << number;
  else
    text << std::llround(number);
  return text.str();
}

std::string sizeText(const StatusJson& size) { return size.at(0).dump() + 'x' + size.at(1).dump(); }

std::string scaleText(const StatusJson& scale) {
  return threeDigits(scale.at(0)) + (scale.at(0) == scale.at(1) ? "" : 'x' + threeDigits(scale.at(1)));
}

std::string settingsText(const StatusJson& settings) {
  std::string text;
  for (const auto& [name, value] : settings.items())
    if (value != "none") text += (text.empty() ? "" : ", ") + name + ' ' + value.get<std::string>();
  return text;
}

Rows deviceRows(const StatusJson& device) {
  Rows rows{{"device", device.at("name")}};
  if (const auto& why = device.at("passed_through"); !why.is_null()) {
    rows.push_back({"not scaled", why});
  } else {
    rows.push_back({"scale", threeDigits(device.at("scale")) + ", with " +
                                 threeDigits(device.at("added_bytes").get<double>() / (1 << 20)) +
                                 " MiB more memory and " + device.at("conversions").dump() + " conversions so far"});
  }
  std::string frames = device.at("frames").dump();
  if (const auto& times = device.at("frame_ms"); !times.is_null()) {
    frames += ", lately " + threeDigits(1000 / times.at("mean").get<double>()) + " a second: median " +
              threeDigits(times.at("median")) + " ms, worst " + threeDigits(times.at("worst")) + " ms";
  }
  rows.push_back({"frames", frames});
  if (const auto& pacer = device.at("pacer"); !pacer.is_null()) {
    const auto& latency = device.at("latency_ms");
    rows.push_back({"pacing", pacer.at("mode").get<std::string>() + " by " + pacer.at("signal").get<std::string>() +
                                  ": CPU " + threeDigits(pacer.at("cpu_ms")) + " ms, GPU " +
                                  threeDigits(pacer.at("gpu_ms")) + " ms" +
                                  (latency.is_null() ? "" : ", lag " + threeDigits(latency) + " ms")});
  }
  return rows;
}

/// Targets that are alike share a row.
Rows targetRows(const StatusJson& targets) {
  Rows rows{{"COUNT", "TARGET", "SIZE", "RENDERED AT", "SCALE", "CAUSE"}};
  for (const auto& target : targets) {
    const std::string samples = target.at("samples") == 1 ? "" : ", " + target.at("samples").dump() + " samples";
    const std::vector<std::string> row{
        "1",
        target.at("kind").get<std::string>() + samples,
        sizeText(target.at("size")),
        sizeText(target.at("host_size")),
        scaleText(target.at("scale")),
        target.at("cause").get<std::string>() + ": " + target.at("why").get<std::string>()};
    const auto alike = std::ranges::find_if(
        rows, [&](const auto& other) { return std::equal(row.begin() + 1, row.end(), other.begin() + 1); });
    if (alike == rows.end())
      rows.push_back(row);
    else
      alike->front() = std::to_string(std::stoul(alike->front()) + 1);
  }
  return rows;
}

}  // namespace

std::string statusTables(const StatusJson& programs) {
  std::string text;
  for (const auto& program : programs) {
    if (!text.empty()) text += '\n';
    text += printable(program.at("program")) + ", process " + program.at("pid").dump() + '\n' +
            columns({{settingsText(program.at("settings"))}});
    for (const auto& device : program.at("devices")) {
      text += '\n' + columns(deviceRows(device));
      if (!device.at("targets").empty()) text += '\n' + columns(targetRows(device.at("targets")));
    }
  }
  return text;
}

}  // namespace renderscale::cli

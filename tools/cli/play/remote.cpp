#include "remote.hpp"

#include "../columns.hpp"
#include "control/settings.hpp"
#include "status_table.hpp"

namespace renderscale::cli {
namespace {

/// Adds each answer to `answers`, with its "pid". A program that fails is named, and the rest go on.
int askPrograms(pid_t process, const control::Request& request, nlohmann::ordered_json& answers) {
  std::vector<control::Client> clients = control::Client::findAll();
  std::erase_if(clients, [&](const control::Client& client) { return process != 0 && client.process() != process; });
  if (clients.empty()) {
    throw std::runtime_error(process == 0 ? "no program is running under the layer"
                                          : "process " + std::to_string(process) + " is not running under the layer");
  }
  for (const control::Client& client : clients) {
    try {
      nlohmann::ordered_json answer{{"pid", client.process()}};
      answer.update(nlohmann::ordered_json::parse(client.ask(request)));
      if (answer.contains("error")) throw std::runtime_error(answer["error"].get<std::string>());
      answers.push_back(std::move(answer));
    } catch (const std::exception& error) {
      control::say("error: process " + std::to_string(client.process()) + ": " + printable(error.what()));
    }
  }
  return answers.size() == clients.size() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace

int changeSettings(pid_t process, const control::Request& changes) {
  auto outcomes = nlohmann::ordered_json::array();
  return askPrograms(process, changes, outcomes);
}

int showStatus(pid_t process, bool json) {
  auto programs = nlohmann::ordered_json::array();
  const int code = askPrograms(process, {}, programs);
  std::fputs((json ? programs.dump(2) + '\n' : statusTables(programs)).c_str(), stdout);
  return code;
}

}  // namespace renderscale::cli

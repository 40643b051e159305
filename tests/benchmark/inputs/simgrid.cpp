// The benchmark's workloads on SimGrid's S4U interface. A pod is a host with cores of 1000 MIPS,
// which SimGrid shares as Virga's time-shared scheduler does. Pods are taken in turn.
//
//   simgrid loop   PODS CORES USERS SECONDS CPU_S DELAY_S
//   simgrid stream PODS CORES LENGTHS INTERVAL_S
//   simgrid batch  PODS CORES LENGTHS
//
// LENGTHS is a file of doubles, in MI. The answers are printed as JSON, under Virga's metric names.
#include <simgrid/kernel/Timer.hpp>
#include <simgrid/s4u.hpp>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace s4u = simgrid::s4u;
using simgrid::kernel::timer::Timer;

constexpr double flops_per_second = 1e9, flops_per_mi = 1e6;

static std::vector<s4u::Host*> pods;
static size_t started = 0;

static s4u::ExecPtr start(s4u::Host* pod, double flops) {
  s4u::ExecPtr exec = s4u::Exec::init()->set_flops_amount(flops)->set_host(pod);
  if (not exec->is_assigned() || exec->get_state() != s4u::Activity::State::STARTED) exec->start();
  return exec;
}

// Without actors, the program itself must hold each execution until it ends.
class Callbacks {
  std::vector<s4u::ExecPtr> running;
  std::vector<size_t> vacant;

public:
  explicit Callbacks(std::function<void(const s4u::Exec&)> finished) {
    s4u::Activity::on_completion_cb([this, finished](const s4u::Activity& activity) {
      vacant.push_back(reinterpret_cast<size_t>(static_cast<const s4u::Exec&>(activity).get_data<void>()));
      finished(static_cast<const s4u::Exec&>(activity));
    });
  }

  void submit(double flops) {
    if (vacant.empty()) {
      vacant.push_back(running.size());
      running.emplace_back();
    }
    size_t place = vacant.back();
    vacant.pop_back();
    running[place] = start(pods[started++ % pods.size()], flops);
    running[place]->set_data(reinterpret_cast<void*>(place));
  }
};

struct Tally {
  size_t finished = 0;
  double response_sum = 0, last = 0;

  void add(double submitted, double ended) {
    finished++;
    response_sum += ended - submitted;
    last = std::max(last, ended);
  }

  void print() const {
    std::printf(R"({"metrics": {"workload.jobs.finished": %zu, "workload.jobs.makespan_s": %.9f, "workload.jobs.response_mean_s": %.9f}})",
                finished, last, response_sum / finished);
  }
};

static std::vector<double> read_lengths(const char* path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::vector<double> lengths(file.tellg() / sizeof(double));
  file.seekg(0).read(reinterpret_cast<char*>(lengths.data()), lengths.size() * sizeof(double));
  return lengths;
}

static void loop(s4u::Engine& engine, int users, double seconds, double cpu, double delay) {
  std::mt19937_64 random(1);
  std::exponential_distribution<double> flops(1 / (cpu * flops_per_second));
  size_t replies = 0;
  Callbacks work([&](const s4u::Exec&) {
    Timer::set(s4u::Engine::get_clock() + delay, [&] {
      replies++;
      work.submit(flops(random));
    });
  });
  for (int user = 0; user < users; user++) work.submit(flops(random));
  engine.run_until(seconds);
  std::printf(R"({"metrics": {"load.web.throughput_rps": %.3f}})", replies / seconds);
}

static void stream(s4u::Engine& engine, const std::vector<double>& lengths, double interval) {
  Tally tally;
  Callbacks work([&](const s4u::Exec& exec) { tally.add(exec.get_start_time(), exec.get_finish_time()); });
  std::function<void()> arrive = [&] {
    work.submit(lengths[started] * flops_per_mi);
    if (started < lengths.size()) Timer::set(started * interval, [&] { arrive(); });
  };
  arrive();
  engine.run();
  tally.print();
}

static void batch(s4u::Engine& engine, const std::vector<double>& lengths) {
  Tally tally;
  for (size_t pod = 0; pod < pods.size(); pod++)
    s4u::Actor::create("pod", pods[pod], [&, pod] {
      std::vector<s4u::ExecPtr> execs;
      for (size_t job = pod; job < lengths.size(); job += pods.size())
        execs.push_back(s4u::this_actor::exec_async(lengths[job] * flops_per_mi));
      for (auto& exec : execs) tally.add(0, exec->wait()->get_finish_time());
    });
  engine.run();
  tally.print();
}

int main(int argc, char** argv) {
  s4u::Engine engine(&argc, argv);
  auto* zone = s4u::create_empty_zone("cloud");
  for (int pod = 0; pod < std::stoi(argv[2]); pod++)
    pods.push_back(zone->create_host("pod-" + std::to_string(pod), flops_per_second)->set_core_count(std::stoi(argv[3]))->seal());
  zone->seal();

  std::string workload = argv[1];
  if (workload == "loop")
    loop(engine, std::stoi(argv[4]), std::stod(argv[5]), std::stod(argv[6]), std::stod(argv[7]));
  else if (workload == "stream")
    stream(engine, read_lengths(argv[4]), std::stod(argv[5]));
  else
    batch(engine, read_lengths(argv[4]));
  std::fflush(stdout);
  std::_Exit(0); // tearing down is no part of the work
}

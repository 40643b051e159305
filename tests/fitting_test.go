package tests_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/virga-sim/virga/extensions/irbs/fitting"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties"
)

func scenarioFile(t *testing.T, texts ...string) string {
	t.Helper()
	return file(t, "s.properties", strings.ReplaceAll(strings.Join(texts, "\n"), "; ", "\n"))
}

type scores struct {
	MAPE     float64 `json:"mape_pct"`
	RMSE, R2 float64
}

// An answer is the JSON of any command that fits, predicts or plans.
type answer struct {
	Error          scores
	CrossValidated scores `json:"cross_validated"`
	BySolver       bool   `json:"by_solver"`
	Fitted         []fitting.FittedKey
	LeftAlone      []string `json:"left_alone"`
	Approaches     []struct {
		Name        string
		Error       scores
		Evaluations float64
	}
	Plan, Metrics    map[string]float64
	Alerts, Findings []string
}

func answerOf(t *testing.T, args ...string) answer { return answerWith(t, nil, args...) }

func answerWith(t *testing.T, modules []scenario.Module, args ...string) (a answer) {
	t.Helper()
	if err := json.Unmarshal([]byte(command(t, modules, append(args, "--json")...)), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

// recovers checks that just these keys were fitted, each to within a share of the mean of a text.
func (a answer) recovers(t *testing.T, within float64, want map[string]string) {
	t.Helper()
	for _, key := range a.Fitted {
		truth, wanted := want[key.Key]
		if !wanted {
			t.Errorf("%s was fitted too", key.Key)
		} else if truth != "" && !(math.Abs(meanOf(key.Text)/meanOf(truth)-1) <= within) {
			t.Errorf("%s is %s, want %s", key.Key, key.Text, truth)
		}
	}
	if len(a.Fitted) != len(want) {
		t.Errorf("it fitted %v, want %v", a.Fitted, want)
	}
}

func meanOf(text string) float64 {
	if _, inside := properties.SplitCall(text); inside != "" {
		text = properties.SplitList(inside)[0]
	}
	for _, dimension := range append(properties.Dimensions(), properties.Number) {
		if value, err := dimension.Parse(text); err == nil {
			return value
		}
	}
	return math.NaN()
}

const guessedShop = "duration = 1m; host.h.cores = 8; pod.p.cores = 1; service.s.pods = p; service.s.cpu = exp(50us); service.s.delay = 300ms; " +
	"service.db.delay = 4ms; load.l.users = 1; load.l.chain = s, db"

// closedForm is load tests of one core with 2 ms of CPU, among 44 ms of delays, by mean-value analysis.
func closedForm(t *testing.T, think float64, users ...int) string {
	text := "users,throughput_rps,latency_ms"
	for _, n := range users {
		queue, stay := 0.0, 0.0
		for i := 1.0; i <= float64(n); i++ {
			stay = 2 * (1 + queue)
			queue = i * stay / (stay + 44 + think)
		}
		text += fmt.Sprintf("\n%d,%f,%f", n, 1000*queue/stay, stay+44)
	}
	return file(t, "tests.csv", text)
}

func TestFitChoosesItsKeysAndFindsThemFromFarOff(t *testing.T) {
	t.Parallel()
	saved := filepath.Join(t.TempDir(), "elsewhere", "fitted.properties")
	a := answerOf(t, "fit", scenarioFile(t, guessedShop), closedForm(t, 0, 2, 10, 80, 200), "--save", saved)
	a.recovers(t, 0.01, map[string]string{"service.s.cpu": "2ms", "service.s.delay": "40ms", "service.s.contention": ""})
	if !a.BySolver || fmt.Sprint(a.LeftAlone) != "[service.db.delay]" || a.Error.MAPE > 0.3 || a.CrossValidated.MAPE > 1 {
		t.Errorf("%+v", a)
	}
	if unseen := answerOf(t, "predict", saved, closedForm(t, 0, 1, 5, 400)); unseen.Error.MAPE > 0.5 {
		t.Errorf("%+v", unseen.Error)
	}
}

func TestFitFindsAMissingThinkTimeAndSaysWhy(t *testing.T) {
	t.Parallel()
	a := answerOf(t, "fit", scenarioFile(t, guessedShop), closedForm(t, 100, 2, 20, 400))
	a.recovers(t, 0.02, map[string]string{"service.s.cpu": "2ms", "service.s.delay": "40ms", "load.l.think": "100ms"})
	if !strings.Contains(a.Alerts[0], "tests.csv:2 breaks Little's law") || !strings.Contains(a.Alerts[0], "100 ms more") {
		t.Error(a.Alerts)
	}
}

func TestFitSaysWhatTheDataCannotPinDown(t *testing.T) {
	t.Parallel()
	a := answerOf(t, "fit", scenarioFile(t, guessedShop), closedForm(t, 0, 2, 200), "--free", "service.s.cpu,service.s.delay,service.db.delay")
	if !a.Fitted[0].Pinned || a.Fitted[1].Pinned || a.Fitted[2].Pinned || !strings.Contains(fmt.Sprint(a.Alerts), "cannot pin down service.db.delay") {
		t.Errorf("%+v", a)
	}
}

func TestFitSimulatesWhereTheSolverDoesNotApply(t *testing.T) {
	t.Parallel()
	path := scenarioFile(t, guessedShop, "pod.p.scheduler = fifo")
	a := answerOf(t, "fit", path, closedForm(t, 0, 2, 200), "--free", "service.s.cpu,service.s.delay", "--set", "service.s.delay=20ms", "--set", "service.s.cpu=exp(1ms)")
	if a.recovers(t, 0.02, map[string]string{"service.s.cpu": "2ms", "service.s.delay": "40ms"}); a.BySolver {
		t.Error("a queue was solved as if it shared")
	}
}

func TestFitFindsALinkThatItsGuessWouldNeverFill(t *testing.T) {
	t.Parallel()
	// The shared resource of the closed form is the link, where 2 kB take 2 ms. Calls in parallel add 9 ms.
	path := scenarioFile(t, "duration = 1m; service.s.delay = 300ms; service.s.response = exp(10B); service.s.calls = x & y; service.x.delay = 5ms; service.y.delay = 9ms",
		"link.k.from = l; link.k.to = s; link.k.bandwidth = 8Mbps; load.l.users = 1; load.l.chain = s")
	a := answerOf(t, "fit", path, closedForm(t, 0, 2, 10, 80, 200))
	a.recovers(t, 0.01, map[string]string{"service.s.response": "2kB", "service.s.delay": "35ms"})
}

func TestFitRecoversANoisySeries(t *testing.T) {
	t.Parallel()
	dir, noise := t.TempDir(), rand.New(rand.NewPCG(5, 5))
	path := scenarioFile(t, "host.h.cores = 4; pod.p.cores = 4; service.s.pods = p; service.s.cpu = exp(8ms); service.s.delay = 30ms; service.s.response = 4kB",
		"link.k.from = l; link.k.to = s; link.k.bandwidth = 100Mbps; load.l.chain = s; load.l.users = 80; load.l.think = exp(50ms); load.l.ramp-up = 200s; load.l.hold = 60s")
	command(t, nil, "run", path, "--set", "seed=77", "--out", dir)
	text, _ := os.ReadFile(filepath.Join(dir, "series.csv"))
	rows, _ := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	noisy := "time_s,users,throughput_rps,latency_ms,link.k.outbound_mbps"
	for _, row := range rows[1:] {
		cell := func(name string, spread float64) float64 {
			value, _ := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
			return value * (1 + spread*noise.NormFloat64())
		}
		noisy += fmt.Sprintf("\n%g,%g,%g,%g,%g", cell("time_s", 0), cell("load.l.users_mean", 0),
			cell("load.l.throughput_rps", 0.05), cell("load.l.latency_mean_ms", 0.05), cell("link.k.outbound_mbps", 0.05))
	}
	answerOf(t, "fit", path, file(t, "noisy.csv", noisy), "--set", "service.s.cpu=exp(2ms)", "--set", "service.s.delay=100ms", "--set", "service.s.response=500B").
		recovers(t, 0.03, map[string]string{"service.s.cpu": "8ms", "service.s.delay": "30ms", "service.s.response": "4kB", "service.s.contention": ""})
}

func TestASeriesWhoseFirstRowIsLeftOutStillAsksWhetherTheSolverApplies(t *testing.T) {
	t.Parallel()
	path := scenarioFile(t, "host.h.cores = 4; pod.p.cores = 4; service.s.pods = p; service.s.cpu = exp(8ms); service.s.delay = 30ms",
		"load.l.chain = s; load.l.users = 4; load.l.hold = 20s; workload.w.pods = p; workload.w.count = 1; workload.w.length = 1000")
	series := "time_s,users,throughput_rps,latency_ms,error_pct\n5,4,100,40,45\n10,4,100,40,0\n15,4,100,40,0\n20,4,100,40,0"
	if a := answerOf(t, "fit", path, file(t, "series.csv", series), "--free", "service.s.delay"); a.BySolver {
		t.Errorf("the solver stood in, though it knows no workloads: %+v", a)
	}
}

func TestTheDefaultMethodIsAsAccurateInATenthOfTheEvaluations(t *testing.T) {
	t.Parallel()
	a := answerOf(t, "compare", scenarioFile(t, guessedShop), closedForm(t, 0, 2, 10, 80, 200), "--free", "service.s.cpu,service.s.delay", "--set", "service.s.cpu=exp(1ms)")
	ours := a.Approaches[len(a.Approaches)-1]
	for _, other := range a.Approaches[:len(a.Approaches)-1] {
		isMethod := other.Evaluations > 0
		if other.Error.MAPE < ours.Error.MAPE-0.1 || isMethod && (other.Error.MAPE > 3.5 || other.Evaluations < 10*ours.Evaluations) {
			t.Errorf("%+v against %+v", other, ours)
		}
	}
}

func TestThePredictorsFitTheirOwnLaws(t *testing.T) {
	t.Parallel()
	laws := map[string]func(users, delay float64) float64{
		"regression-1": func(users, _ float64) float64 { return 3*users + 7 },
		"regression-2": func(users, delay float64) float64 { return 3*users - 2*delay + 70 },
		"usl":          func(users, _ float64) float64 { return 50 * users / (1 + 0.03*(users-1) + 0.0004*users*(users-1)) },
	}
	for name, law := range laws {
		text := "users,service.db.delay_ms,throughput_rps"
		for i := range 10 {
			users, delay := float64(1+i*i), float64(1+i%2)
			text += fmt.Sprintf("\n%g,%g,%g", users, delay, law(users, delay))
		}
		a := answerOf(t, "compare", scenarioFile(t, "duration = 1m; service.db.delay = 1ms; load.l.think = 1ms; load.l.users = 1; load.l.chain = db"),
			file(t, "t.csv", text), "--only", name, "--free", "load.l.think")
		if a.Approaches[0].Error.MAPE > 0.01 {
			t.Errorf("%+v", a.Approaches[0])
		}
	}
}

type halver struct{}

// Search bisects the one key, by the sign of a residual.
func (halver) Search(p *fitting.Problem) {
	for low, high := p.Low[0], p.High[0]; high-low > 1e-6; {
		if middle := (low + high) / 2; p.Try([]float64{middle}).Residuals[0] > 0 {
			high = middle
		} else {
			low = middle
		}
	}
}

func TestAMethodOfOnesOwn(t *testing.T) {
	own := scenario.Module{Name: "own", Policies: []scenario.Policy{fitting.Methods.Stateless("halver", "", halver{})}}
	path := scenarioFile(t, "duration = 1m; service.s.delay = 1ms; load.l.users = 1; load.l.chain = s")
	answerWith(t, []scenario.Module{own}, "fit", path, file(t, "t.csv", "latency_ms\n77"), "--method", "halver").recovers(t, 1e-3, map[string]string{"service.s.delay": "77ms"})
}

func TestPredictScoresByThePapersEquations(t *testing.T) {
	path := scenarioFile(t, "duration = 1m; service.s.delay = 1ms; load.l.users = 1; load.l.chain = s")
	// As a spreadsheet saves it, with a cell that was not measured.
	a := answerOf(t, "predict", path, file(t, "t.csv", "\ufeffOur tests\r\nService.S.Delay (ms);Latency (ms)\r\n10;12,5\r\n\r\n20;16\r\n30;\r\n40;40\r\n"))
	squares, spread := 2.5*2.5+4*4, 12.5*12.5+16*16+40*40-68.5*68.5/3
	if got, want := fmt.Sprintf("%.6f", a.Error), fmt.Sprintf("%.6f", scores{(20 + 25) / 3.0, math.Sqrt(squares / 3), 1 - squares/spread}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestThePapersTable2(t *testing.T) {
	t.Parallel()
	const header = "users,throughput_rps,latency_ms,service.gateway.cpu_cores,link.front.outbound_mbps\n"
	first, others := "1500,10000,150,38.5,300\n", "2000,11300,175,46,342\n3000,11600,258,47,352\n"
	fit := func(rows string, more ...string) answer {
		return answerOf(t, append([]string{
			"fit", "../examples/bottleneck/scenario.properties", file(t, "t.csv", header+rows), "--free", "service.gateway.cpu,service.gateway.delay,service.gateway.response",
			"--set", "service.gateway.cpu=exp(1ms)", "--set", "service.gateway.delay=10ms", "--set", "service.gateway.response=1000B",
		}, more...)...)
	}
	saved := filepath.Join(t.TempDir(), "first.properties")
	fit(first, "--save", saved)
	all, paper := fit(first+others).Error.MAPE, fit(first+others, "--method", "policy-gradient").Error.MAPE
	if unseen := answerOf(t, "predict", saved, file(t, "t.csv", header+others)).Error.MAPE; all > 1.5 || unseen > 2.5 || paper > 3.5 {
		t.Errorf("the errors are %v%% on all rows, %v%% from the first, and %v%% by the paper's method", all, unseen, paper)
	}
}

func TestThreeTestsOfARealGatewayPredictTheRest(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(os.Getenv("VIRGA_WSO2"))
	if err != nil {
		t.Skip("VIRGA_WSO2 does not name WSO2's pass-through tests; see docs/accuracy.md")
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	seen, unseen := lines[0], lines[0]
	for _, line := range lines[1:] {
		if strings.HasPrefix(line, "50,30,") || strings.HasPrefix(line, "200,30,") || strings.HasPrefix(line, "500,30,") {
			seen += "\n" + line
		} else {
			unseen += "\n" + line
		}
	}
	flags := strings.Fields("--where message_bytes=1024 --column backend_delay_ms=service.db.delay --column p99_ms= --column cpu_cores= --column bandwidth_mbps=")
	saved := filepath.Join(t.TempDir(), "fitted.properties")
	answerOf(t, slices.Concat([]string{"fit", scenarioFile(t, guessedShop), file(t, "seen.csv", seen), "--save", saved}, flags)...)
	if a := answerOf(t, slices.Concat([]string{"predict", saved, file(t, "unseen.csv", unseen)}, flags)...); a.Error.MAPE > 1.75 {
		t.Errorf("%+v", a.Error)
	}
}

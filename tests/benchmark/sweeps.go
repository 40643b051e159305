//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
)

// sweeps measures what a sweep costs beyond its runs, and what a second core gains.
func (b *bench) sweeps() error {
	runs := 10_000 / b.shrink
	for _, n := range []int{runs / 10, runs, runs * 10} {
		taken, err := b.sweep("hello", fmt.Sprintf("--vary=workload.jobs.length=1..%d", n/10), "--runs=10")
		if err != nil {
			return err
		}
		fmt.Printf("sweep of %d tiny runs: %.2f ms of CPU each, %.0f MB\n", n, 1000*taken.seconds/float64(n), taken.megabytes)
	}
	walls := [2]float64{math.Inf(1), math.Inf(1)}
	for round := range 2 * b.rounds {
		taken, err := b.sweep("knee", fmt.Sprintf("--vary=seed=1..%d", 2+30/b.shrink), fmt.Sprint("--jobs=", 1+round%2))
		if err != nil {
			return err
		}
		walls[round%2] = min(walls[round%2], taken.wall)
	}
	fmt.Printf("sweep on two cores: %.2f times as fast as on one\n", walls[0]/walls[1])
	return nil
}

func (b *bench) sweep(example string, flags ...string) (timing, error) {
	out := b.path("sweep")
	if err := os.RemoveAll(out); err != nil {
		return timing{}, err
	}
	return measure(b.path("virga"), append([]string{"sweep", filepath.Join("examples", example, "scenario.properties"), "--out", out}, flags...))
}

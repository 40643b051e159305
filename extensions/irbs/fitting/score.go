package fitting

import (
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/virga-sim/virga/framework/metrics"
)

// Errors are the paper's equations 11 to 13. One that the cells do not define is NaN.
type Errors struct {
	RMSE, MAPE, R2 float64 // MAPE is in percent, and leaves out cells that were measured as 0
	Cells          int
	nonzero        float64
}

// A Score is the errors of all cells together, and of each metric. R2 of all together holds each
// cell against the mean of its own metric.
type Score struct {
	Errors
	ByMetric map[string]Errors
}

type sums struct{ cells, squares, spread, shares, nonzero float64 }

func (s sums) errors() Errors {
	e := Errors{math.Sqrt(s.squares / s.cells), 100 * s.shares / s.nonzero, 1 - s.squares/s.spread, int(s.cells), s.nonzero}
	if s.spread == 0 {
		e.R2 = math.NaN()
	}
	return e
}

func score(names []string, rows []*Row, predictions []Prediction) Score {
	s, all := Score{ByMetric: map[string]Errors{}}, sums{}
	for _, metric := range names {
		var own sums
		var seen []float64
		for i, row := range rows {
			measured := row.Measured.Get(metric)
			miss := predictions[i].Get(metric) - measured
			if math.IsNaN(miss) {
				continue
			}
			seen, own.cells, own.squares = append(seen, measured), own.cells+1, own.squares+miss*miss
			if measured != 0 {
				own.shares, own.nonzero = own.shares+math.Abs(miss/measured), own.nonzero+1
			}
		}
		if own.cells > 0 {
			own.spread = stat.PopVariance(seen, nil) * own.cells
			s.ByMetric[metric] = own.errors()
			all = sums{all.cells + own.cells, all.squares + own.squares, all.spread + own.spread, all.shares + own.shares, all.nonzero + own.nonzero}
		}
	}
	s.Errors = all.errors()
	return s
}

// mapeOf returns the MAPE of the cells of some metrics.
func (s Score) mapeOf(names []string) float64 {
	var sum, cells float64
	for _, metric := range names {
		if e := s.ByMetric[metric]; e.nonzero > 0 {
			sum, cells = sum+e.MAPE*e.nonzero, cells+e.nonzero
		}
	}
	return sum / cells
}

// defined leaves out what JSON has no number for.
func defined(values metrics.Values) map[string]any {
	kept := map[string]any{}
	for name, value := range values {
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			kept[name] = value
		}
	}
	return kept
}

func (e Errors) members() map[string]any {
	return defined(metrics.Values{"rmse": e.RMSE, "mape_pct": e.MAPE, "r2": e.R2, "cells": float64(e.Cells)})
}

// MarshalJSON implements [json.Marshaler].
func (s Score) MarshalJSON() ([]byte, error) {
	document, byMetric := s.members(), map[string]any{}
	for metric, errors := range s.ByMetric {
		byMetric[metric] = errors.members()
	}
	document["by_metric"] = byMetric
	return json.Marshal(document)
}

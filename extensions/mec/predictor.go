package mec

import (
	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/framework/scenario"
)

// A Predictor is shown every situation in turn, learns from them, and says what the user will do.
type Predictor interface {
	Predict(*Situation) Forecast
}

// Predictors is the kind under which a [Predictor] is registered.
const Predictors scenario.PolicyKind[Predictor] = "edge-predictor"

// A Forecast covers the time of one slot from now.
type Forecast struct {
	// Next lists the microservices that the user may invoke next. The predictor may reuse the list.
	Next []Chance
	// Stride leads to where the user will be, give or take Spread metres.
	Stride geo.Point
	Spread float64
}

// A Chance is the probability that a microservice is invoked.
type Chance struct {
	Service     *Service
	Probability float64
}

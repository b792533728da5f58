// A Duelhall bot that plays every game. Make it your own, starting with `choose` and `rate`.
//
// It reads a line of JSON for each state of the match, and prints a move whenever it is its turn.
// Standard output is for moves alone. Print anything else to standard error, which is its log.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand"
	"os"
	"strings"
	"time"
)

// choose returns one of the moves in state.Legal.
func choose(state State) string {
	budget := time.Duration(state.BudgetMs) * time.Millisecond
	deadline := time.Now().Add(budget * 8 / 10)       // Keep some time spare.
	isTimed := state.Nodes == 0                       // A duel by nodes has no time limit.
	random := rand.New(rand.NewSource(state.RngSeed)) // With this seed, a duel can be repeated.
	best, bestScore := state.Legal[0], math.Inf(-1)
	for _, move := range state.Legal {
		if score := rate(state, move) + random.Float64(); score > bestScore {
			best, bestScore = move, score
		}
		if isTimed && time.Now().After(deadline) {
			break
		}
	}
	// Log only on a clock, as a duel would print thousands of these lines.
	if state.Clock != nil {
		log.Printf("turn %d: %s chooses %s", state.Turn, state.Players[state.Seat], best)
	}
	return best
}

// rate returns how good a move looks. state.View is the position as you may see it.
func rate(state State, move string) float64 {
	if state.Game != "arcomage" || !strings.HasPrefix(move, "play:") {
		return 0
	}
	var view struct {
		Players []struct{ Wall int }
	}
	if err := json.Unmarshal(state.View, &view); err != nil {
		log.Fatal(err)
	}
	if me := view.Players[state.Seat]; me.Wall < 10 && strings.Contains(move, "wall") {
		return 2
	}
	return 1
}

// State holds the fields of a state that this bot reads. Add any others that you need.
type State struct {
	Game     string          `json:"game"`
	Players  []string        `json:"players"`
	Seat     int             `json:"seat"`
	Turn     int             `json:"turn"`
	View     json.RawMessage `json:"view"` // Each game has its own fields.
	Legal    []string        `json:"legal"`
	Clock    *struct{}       `json:"clock"`
	Nodes    int             `json:"nodes"`
	BudgetMs float64         `json:"budget_ms"`
	RngSeed  int64           `json:"rng_seed"`
}

func main() {
	log.SetFlags(0)
	input := json.NewDecoder(os.Stdin)
	for {
		var state State
		if err := input.Decode(&state); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if len(state.Legal) > 0 {
			fmt.Println(choose(state)) // os.Stdout has no buffer. If you add one, flush it here.
		}
	}
}

// Package imports turns the output of other tools into measurements and scenarios.
package imports

import (
	"github.com/spf13/cobra"

	"github.com/virga-sim/virga/framework/cli"
)

// Command is virga import.
func Command(*cli.App) *cobra.Command {
	return &cobra.Command{Use: "import FORMAT FILE", Short: "Turn load tests into measurements, and traces and manifests into a scenario"}
}

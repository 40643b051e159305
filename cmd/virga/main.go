// Command virga simulates datacenters and microservices.
package main

import "github.com/virga-sim/virga"

func main() { virga.Main() }

// Package tests checks Virga from the outside: whole scenarios against answers that are known
// independently, and the command line.
package tests

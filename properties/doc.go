// Package properties turns scenario files into typed, validated settings.
//
// [Load] reads a file, its includes and the overrides into [Layers]. [Layers.Resolve] checks them
// against schemas, and [Decode] hands a module its sections as structs. Nothing stops at the first
// mistake: [Settings.Err] lists them all, each with its file and line.
package properties

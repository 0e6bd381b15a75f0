// Package sweep makes each of a broad set of statements fail at its first, second,
// third... request for memory, use of temporary storage, and step, until it succeeds.
// Each failure must be a clean error that leaves nothing behind.
//
// The default run takes a spread of those points, and EBB_TEST_FULL=1 takes every one.
package sweep

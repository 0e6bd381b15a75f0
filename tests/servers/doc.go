// Package servers tests Ebb's servers with Neo4j's Go driver, with pgx, and with bare sockets.
package servers

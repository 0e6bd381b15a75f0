// Package search tests the vector and full-text indexes against plain searches of the same data.
package search

package function

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestArccosineKeepsItsDigitsNearOne(t *testing.T) {
	require.InEpsilon(t, 0.0014142136802445852, arccosine(0.999999), 1e-15)
	require.InEpsilon(t, 1.4901161193847656e-08, arccosine(0.9999999999999999), 1e-15)
}

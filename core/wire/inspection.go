package wire

//go:generate go tool msgp -io=false -tests=false

// OpInspect asks for an Inspection. It is answered between a statement's steps too.
const OpInspect = "inspect"

// Inspection says where the memory is at one moment.
type Inspection struct {
	// Contexts lists the tree, each parent before its children.
	Contexts []ContextReport `msg:"contexts"`
	// Slabs are the parts of linear memory that contexts take blocks from, in order of address.
	Slabs       []Slab `msg:"slabs"`
	GoHeapBytes int64  `msg:"go_heap_bytes"`
	LinearBytes int64  `msg:"linear_bytes"`
}

// ContextReport has the figures of one context, without its children.
type ContextReport struct {
	// ID is the same in every Inspection for as long as the context lives.
	ID   int64  `msg:"id"`
	Name string `msg:"name"`
	// Parent is a position in Contexts, or -1.
	Parent int `msg:"parent"`
	// Type names its allocator.
	Type string `msg:"type"`
	// Family is the one in which a Sample counts it, or "other".
	Family     string `msg:"family"`
	TotalBytes int64  `msg:"total_bytes"`
	UsedBytes  int64  `msg:"used_bytes"`
	PeakBytes  int64  `msg:"peak_bytes"`
	Blocks     int64  `msg:"blocks"`
	// Resets counts the times that it has been emptied or rewound.
	Resets int64 `msg:"resets"`
	// Operators are those that use it, by position in a Trace's, if it is a traced statement's.
	Operators []int `msg:"operators,omitempty"`
}

// Slab is a stretch of memory that blocks tile. Its three lists have an item for each block.
type Slab struct {
	Address int64 `msg:"address"`
	Bytes   int64 `msg:"bytes"`
	// Offsets count from Address.
	Offsets []int `msg:"offsets"`
	Sizes   []int `msg:"sizes"`
	// Owners are positions in Contexts, or -1 for a free block.
	Owners []int `msg:"owners"`
}

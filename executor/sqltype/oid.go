package sqltype

import "github.com/ebbgraph/ebb/core/wire"

// oids has PostgreSQL's object id of each kind, and that of an array of it.
var oids = [...][2]uint32{
	Unknown: {25, 1009}, // which becomes text if nothing gives it a type
	Boolean: {16, 1000}, Smallint: {21, 1005}, Integer: {23, 1007}, Bigint: {20, 1016},
	Numeric: {1700, 1231}, Real: {700, 1021}, Double: {701, 1022},
	Char: {1042, 1014}, Varchar: {1043, 1015}, Text: {25, 1009},
	Date: {1082, 1182}, Timestamp: {1114, 1115}, TimestampTZ: {1184, 1185}, Time: {1083, 1183}, Interval: {1186, 1187},
	UUID: {2950, 2951}, JSONB: {3802, 3807}, Agtype: {wire.AgtypeOID, wire.AgtypeArrayOID},
}

// synonyms are the types of PostgreSQL's that Ebb takes for another: "char", name, oid and json.
var synonyms = [...]struct {
	oids [2]uint32
	kind Kind
}{{[2]uint32{18, 1002}, Text}, {[2]uint32{19, 1003}, Text}, {[2]uint32{26, 1028}, Bigint}, {[2]uint32{114, 199}, JSONB}}

// OID is the number by which PostgreSQL's clients know t.
func (t Type) OID() uint32 {
	if t.IsArray() {
		return oids[t.Items][1]
	}
	if t == ObjectID {
		return 26
	}
	return oids[t.Kind][0]
}

// Modifier is t's size as PostgreSQL encodes it, or -1 for none.
func (t Type) Modifier() int32 {
	const header = 4
	switch {
	case t.Size == 0, t.Kind == Bigint:
		return -1
	case t.Kind == Numeric:
		return (t.Size<<16 | t.Scale&0x7ff) + header
	case t.Kind.IsText(), t.IsArray():
		return t.Size + header
	default:
		return t.Scale
	}
}

// OfOID returns the type with an object id, or Unknown.
func OfOID(oid uint32) Type {
	for kind := Boolean; int(kind) < len(oids); kind++ {
		if t := among(oids[kind], oid, kind); t.Kind != Unknown {
			return t
		}
	}
	for _, synonym := range synonyms {
		if t := among(synonym.oids, oid, synonym.kind); t.Kind != Unknown {
			return t
		}
	}
	return Type{}
}

func among(pair [2]uint32, oid uint32, kind Kind) Type {
	switch oid {
	case pair[0]:
		return kind.Type()
	case pair[1]:
		return kind.Type().ArrayType()
	default:
		return Type{}
	}
}

package proxy

import (
	"context"

	"github.com/piighost/piighost/redact"
)

// schema notes the descriptions and literals in a JSON schema. All else in it stays.
func (o *outbound) schema(n *node) {
	for i := range n.kids {
		switch kid := &n.kids[i]; {
		case kid.kind() != '"':
			o.schema(kid)
		case kid.key == "description" || o.literalKeys[kid.key]:
			o.literals = append(o.literals, kid)
		}
	}
}

// maskLiterals masks, in the schemas' texts, only secrets and the values that the
// thread holds. An example such as user@example.com belongs to the schema, but a
// held value would give its placeholder away, and in an enum the model could not tell which item is meant.
func (o *outbound) maskLiterals(ctx context.Context, r *redact.Redactor) ([]edit, error) {
	o.texts = nil
	for _, n := range o.literals {
		o.text(n, place{result: true})
	}
	if o.texts == nil {
		return nil, nil
	}
	for _, text := range o.texts {
		text.Spare = func(value []byte) bool {
			held, err := o.holds(value)
			return !held && err == nil // a vault that fails does so again when it is given the value
		}
	}
	return o.maskTexts(ctx, r)
}

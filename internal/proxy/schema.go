package proxy

import (
	"context"

	"github.com/piighost/piighost/redact"
)

// schema collects the descriptions in a JSON schema, and notes its literals. All else in it stays.
func (o *outbound) schema(n *node) {
	for i := range n.kids {
		switch kid := &n.kids[i]; {
		case kid.kind() != '"':
			o.schema(kid)
		case kid.key == "description":
			o.text(kid, place{})
		case o.literalKeys[kid.key]:
			o.literals = append(o.literals, kid)
		}
	}
}

// maskLiterals masks the schemas' literals whose values the thread holds. In an
// enum such a value would give its placeholder away, and the model could not tell which item is meant.
func (o *outbound) maskLiterals(ctx context.Context, r *redact.Redactor) ([]edit, error) {
	o.texts = nil
	for _, n := range o.literals {
		if held, err := o.holds(n.text()); err != nil {
			return nil, err
		} else if held {
			o.text(n, place{result: true})
		}
	}
	if o.texts == nil {
		return nil, nil
	}
	return o.maskTexts(ctx, r)
}

package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
)

// Keep is what a label maps to when its findings are to stay readable.
const Keep = "keep"

// usualLabels lists, for each type, what public models call it, in capitals and without separators.
var usualLabels = [...]struct{ mapped, labels string }{
	{"PERSON", "PER NAME PERSONNAME FULLNAME GIVENNAME FIRSTNAME MIDDLENAME SURNAME LASTNAME FAMILYNAME PRIVATEPERSON PATIENT DOCTOR"},
	{"ADDRESS", "STREET STREETNAME STREETADDRESS BUILDINGNUMBER BUILDINGNUM SECONDARYADDRESS ZIP ZIPCODE POSTCODE POSTALCODE PRIVATEADDRESS"},
	{"LOCATION", "LOC GPE CITY STATE COUNTY COUNTRY"},
	{"ORG", "ORGANIZATION ORGANISATION COMPANY COMPANYNAME HOSPITAL"},
	{"EMAIL", "EMAILADDRESS PRIVATEEMAIL"},
	{"PHONE", "TEL PHONENUMBER TELEPHONENUM FAXNUMBER PRIVATEPHONE"},
	{"GOV_ID", "SSN USSSN SOCIALNUM TAXID TAXNUM GOVERNMENTID NATIONALID IDCARDNUM PASSPORT PASSPORTNUM PASSPORTNUMBER DRIVERSLICENSE DRIVERLICENSE DRIVERLICENSENUM"},
	{"PAYMENT", "CREDITCARD CREDITCARDNUMBER CREDITDEBITCARD IBAN IBANCODE"},
	{"ACCOUNT", "ACCOUNTNUM ACCOUNTNUMBER BANKACCOUNT ROUTINGNUMBER BANKROUTINGNUMBER MEDICALRECORDNUMBER"},
	{"SECRET", "PASSWORD PIN CVV APIKEY"},
	{"IP_ADDRESS", "IP IPV4 IPV6"},
	{"MAC_ADDRESS", "MAC"},
	{"DATE_OF_BIRTH", "DOB BIRTHDATE"},
	{"DATE", "DATETIME PRIVATEDATE"},
	{"URL", "PRIVATEURL"},
	{Keep, "MISC"}, // languages, nationalities, events and works, in models trained on CoNLL
}

// A tag is one of the model's outputs.
type tag struct {
	label  string // without its prefix; "" for the tag of ordinary text
	mapped string // a type, or Keep
	begins bool
	kind   int // an index into kinds, if the type is on
}

// A kind is a type that is on, with the tags that mean it.
type kind struct {
	locate.Type
	threshold float32
	tags      []uint16
}

// parseTag reads BIO, BIOES and BILOU tags, and bare labels.
func parseTag(name string) tag {
	switch {
	case name == "O":
		return tag{}
	case len(name) > 2 && name[1] == '-' && strings.Contains("BIESLU", name[:1]):
		return tag{label: name[2:], begins: strings.Contains("BSU", name[:1])}
	}
	return tag{label: name}
}

func squash(label string) string {
	return strings.ToUpper(strings.NewReplacer("_", "", "-", "", " ", "").Replace(label))
}

// usualType returns what a label maps to by default, or "".
func usualType(label string) string {
	label = squash(label)
	for _, t := range locate.BuiltinTypes() {
		if squash(string(t)) == label {
			return string(t)
		}
	}
	for _, row := range usualLabels {
		if slices.Contains(strings.Fields(row.labels), label) {
			return row.mapped
		}
	}
	return ""
}

// mapTags gives each of the model's outputs its type. A label with none is an
// error, since what the model finds under it would leak unseen.
func mapTags(names map[string]string, labels map[string]string) ([]tag, error) {
	if len(names) < 2 || len(names) > 1<<16 {
		return nil, errors.New("config.json has no id2label: this is not a token-classification model")
	}
	tags := make([]tag, len(names))
	var unmapped []string
	for i := range tags {
		name := names[strconv.Itoa(i)]
		if name == "" {
			return nil, fmt.Errorf("config.json gives no label for output %d", i)
		}
		t := parseTag(name)
		if t.mapped = cmp.Or(labels[t.label], usualType(t.label)); t.mapped == "" && t.label != "" {
			unmapped = append(unmapped, t.label)
		}
		tags[i] = t
	}
	for _, label := range slices.Sorted(maps.Keys(labels)) {
		if label == "" || !slices.ContainsFunc(tags, func(t tag) bool { return t.label == label }) {
			return nil, fmt.Errorf("it has no label %q", label)
		}
		if mapped := labels[label]; mapped != Keep && !token.ValidType(mapped) {
			return nil, fmt.Errorf("label %q maps to %q, which is neither a type in capitals nor %q", label, mapped, Keep)
		}
	}
	if slices.Sort(unmapped); len(unmapped) > 0 {
		return nil, hint.With(fmt.Errorf("these labels map to no type: %q", slices.Compact(unmapped)),
			fmt.Sprintf("give each a type in the lane's config, or leave it readable: labels = [{ name = %q, type = %q }]", unmapped[0], Keep))
	}
	return tags, nil
}

// groupTags returns the kinds of the types that are on, and points the tags at them.
func groupTags(tags []tag, threshold func(tag) float32, types locate.Types) []kind {
	var kinds []kind
	locator := locate.Locator{Types: types}
	for i := range tags {
		t := &tags[i]
		if t.label == "" || t.mapped == Keep || !locator.Masks(locate.Type(t.mapped)) {
			continue
		}
		if t.kind = slices.IndexFunc(kinds, func(k kind) bool { return string(k.Type) == t.mapped }); t.kind < 0 {
			t.kind = len(kinds)
			kinds = append(kinds, kind{Type: locate.Type(t.mapped), threshold: threshold(*t)})
		}
		kinds[t.kind].tags = append(kinds[t.kind].tags, uint16(i))
	}
	return kinds
}

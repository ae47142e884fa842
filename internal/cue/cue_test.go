package cue

import (
	"strings"
	"testing"
)

func TestOfKey(t *testing.T) {
	for kind, keys := range map[Kind]string{
		Password: "password|db_password|PGPASSWORD|Password (again)|password2|password_confirm|DB_PASS|Contraseña|" +
			"CONTRASEÑA|contrase\xf1a|contraseña del usuario|Mot de passe|spring.datasource.password|passwords",
		Token:     "clientSecret|X-Api-Key|apikey|refresh_token|AWS_SECRET_ACCESS_KEY|authtoken|X-Amz-Signature",
		Opaque:    "key|sig",
		PIN:       "**PIN:**|cardCVV|cvv2|PIN code",
		GovID:     "ssn|userSSN|passportnumber|drivers__license|Driver's License No.|taxidentificationnumber|NºCol",
		Card:      "card_number|credit-card|IBAN|cc_num",
		Account:   "routingnumber|Account #|Policy Number|MRN",
		Phone:     "contactphone|Teléfono (móvil)|phone_number|Tel.|teléfono del cliente",
		Username:  "user|db_user|User ID|user.name|target_user_name",
		Person:    "First Name|givennamemale|family-name-female|customerName|Patient's Name|nome cliente|name of the patient",
		Name:      "name|Name|Nombre",
		Role:      "author|customers",
		Street:    "street|address_line_1|Straße|address.city",
		BirthDate: "DOB|date_of_birth|Fecha de nacimiento|birth-day",
		Host:      "hostname",
		Email:     "email_address|E-Mail",
		None: "|id|max_tokens|token_type|tokenizer|author_type|authority|file_name|filename|className|compass|bypass|" +
			"password_min_length|ip_address|nextPageToken|public_key|spin|policy|number|status_code|secret_name|user_agent",
	} {
		for key := range strings.SplitSeq(keys, "|") {
			if got := OfKey([]byte(key)); got != kind {
				t.Errorf("OfKey(%q) = %d, want %d", key, got, kind)
			}
		}
	}
}

func TestUnder(t *testing.T) {
	for path, want := range map[string]Kind{
		"user.name": Person, "customers.name.first": Person, "address.city": Street, "city": Place,
		"password.min_length": None, "password.value": Password, "card.number": Card, "pod.name": Name,
		"credentials.key": Token, "user.id": None, "user.email": Email, "address.line1": Street,
	} {
		kind := None
		for key := range strings.SplitSeq(path, ".") {
			kind = Under(kind, []byte(key))
		}
		if kind != want {
			t.Errorf("%s is %d, want %d", path, kind, want)
		}
	}
}

func TestNoPhraseHasTwoKinds(t *testing.T) {
	kinds := map[string]Kind{}
	for _, row := range table {
		for phrase := range phrases(row) {
			key := string(fold([]byte(phrase))) + strings.Repeat("#", int(row.flags&numberless))
			if kind, ok := kinds[key]; ok && kind != row.kind {
				t.Errorf("%q is both %d and %d", phrase, kind, row.kind)
			}
			kinds[key] = row.kind
		}
	}
	if len(kinds) > hashedSlots/2 {
		t.Errorf("%d phrases crowd the table", len(kinds))
	}
}

// Never may say no more than Ending does, or a scanner that trusts it would leak.
func TestNeverSparesEveryCue(t *testing.T) {
	for _, row := range table {
		for phrase := range phrases(row) {
			for _, key := range []string{phrase, phrase + "s", phrase + "2", "db_" + phrase, "x" + strings.ToUpper(phrase)} {
				text := []byte("        " + key)
				if Ending(text).Kind != None && Never([8]byte(text[len(text)-8:])) {
					t.Errorf("%q is a cue", key)
				}
			}
		}
	}
	if !Never([8]byte([]byte("kManager"))) {
		t.Error("a logger's name is never a cue")
	}
}

// No phrase may be hidden by another with the same letters or the same ending.
func TestEveryPhraseIsFound(t *testing.T) {
	for _, row := range table {
		for phrase := range phrases(row) {
			if row.flags&numberless != 0 {
				phrase += " no"
			}
			m := Ending([]byte(phrase))
			if row.kind < qualifier && (m.Kind != row.kind || row.flags&spoken != 0 && !m.Spoken) {
				t.Errorf("%q gives %+v, want kind %d", phrase, m, row.kind)
			}
		}
	}
}

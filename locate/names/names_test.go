package names

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/piighost/piighost/internal/tagger"
	"github.com/piighost/piighost/locate"
)

// In these texts ‹› mark a person and «» an address.
var cases = []string{
	"‹Ada Lovelace› called.",
	"Dear Mr. ‹Brown›, please call Ms. ‹Rose White› or Dr. ‹Long›.",
	"Please ask ‹Ludwig van der Berg›, ‹María José de la Cruz› and ‹Seán O'Connor-Walsh›.",
	"‹Wei Zhang›, ‹Oluwaseun Adeyemi› and ‹Mohammed bin Salman al-Saud› attended.",
	"It was signed by ‹J. R. Hartley› on Monday.",
	"Tell ‹Mark› to mark the bill as paid.",
	"That is ‹Priya›'s laptop.",
	"Hi ‹Tom›,\r\n\r\nThe report is attached.\r\n\r\nBest regards,\r\n‹Hannah Okafor›\r\nSenior Account Manager",
	"can you ask ‹ingrid› to mark the bill as paid",
	"hi this is ‹mark›, my card was declined",
	"hi im ‹priya›, my order never came",
	"my name is ‹john smith› and i live at «14 elm road, leeds»",
	"PAYMENT RECEIVED FROM ‹MARGARET THOMPSON› ON MONDAY",
	"Employee: ‹Nguyen, Minh›",
	"‹Иван Петров› позвонил.",
	"Ship it to «221B Baker Street, London NW1 6XE» by Friday.",
	"‹Jane Doe›\n«1600 Pennsylvania Avenue NW\nWashington, DC 20500»\n\nThank you.",
	"Write to «PO Box 1234, Springfield, IL 62704».",
	"Ich wohne in der «Hauptstraße 5, 10115 Berlin». Frau ‹Müller› bringt den Vertrag.",
	"J'habite au «12 rue de la Paix, 75002 Paris». ‹Jean-Pierre Dupont› viendra.",
	"‹Carmen García López› vive en «Calle Mayor 5, 28013 Madrid».",
	"Falei com ‹João da Silva›, que mora na «Rua Augusta, 1500, São Paulo».",
	"‹Marco Rossi› abita in «Via Roma 10, 20121 Milano (MI)».",
	"‹De Vincenzi› si alzò e le andò incontro.",
	"‹Jan de Vries› woont op «Keizersgracht 123, 1015 CJ Amsterdam».",
	"2024-05-01 12:00:01 INFO Order 1234 placed by ‹Grace Hopper› for delivery to «9 Mill Lane»",
	"Mar  3 04:12:01 web1 app: reset for ‹Maria Gonzalez› requested by Mr. ‹Okonkwo›",
	"10.1.2.3 ; Dear ‹Ada Lovelace›, ; 4242424242424242 ; 415-555-0132",
	`msg="hello\n‹Ada Lovelace› here\nthanks" user="‹Ren\u00e9e Dubois›"`,
	"GET /find?q=‹Ada%20Lovelace›&page=2",
	"\x1b[1m‹Ada Lovelace›\x1b[0m called.",
	"INSERT INTO guests VALUES (7, '‹Chidi Anagonye›', 'Standard Room');",
	"<td>‹Sofia Lindqvist›</td><td>Account Manager</td>",
	"17\x00‹Ada Lovelace›\x00Wireless Mouse\x00«12 Oak Street»\x00Pending\x00",
	"<PERSON_1> wrote to ‹Charles Babbage› and to [PERSON_2] at <ADDRESS_1>.",
	"Mr. <PERSON_1> met Dr. <<PERSON:2>> and Ms. <PERSON>.",
	"Hello ‹Hope›, your parcel is on its way.",
	"Hey ‹will›, can you check this?",
	"I loved ‹Destiny Allison›'s metal sculptures.",
	"‹JANE Q PUBLIC›\n«4500 W OAK DR STE 210»",
	"Ich wohne in der «Goethestraße 12 in 80336 München».",
	"Ik woon aan de «Dorpsstraat 12 te 3511 AB Utrecht».",
	"ich wohne in der «goethestr. 12 in 80336 münchen»",
	"On 12/03/2024 ‹Okafor› paid 1,250.00 on invoice 20240312.",
	"[10:32:11] customer: my name is ‹tendai mukwende›",
	"2024-05-01 12:00:01,123 INFO [main] patient ‹Okonkwo, Adaeze› admitted",
	`2024-05-01T12:00:01Z level=info msg="Hello ‹Nkechi›, your code is ready"`,
	`2024-05-01T12:00:01Z level=warn msg="ship to «calle mayor 5, 28013 madrid»"`,

	// People who share a name with software, and then the software.
	"2024-05-01 12:00:01,123 INFO [main] ‹Cassandra Jenkins› changed her plan",
	"2024-05-01 12:00:01,123 INFO [main] Welcome mail sent to ‹Cassandra›",
	"[10:32:11] ‹Cassandra›: sorry about that",
	"Spoke with Mr. ‹Jenkins› about the server.",
	"Please give ‹Maria› database access.",
	"2017-05-16 00:00:04.500 2931 INFO Cassandra is ready",
	"2017-05-16 00:00:04.500 2931 INFO Maria DB upgrade complete",
	"WARN  Jenkins agent offline",
	"We store events in Cassandra and deploy with Jenkins.",
	"cassandra-0              1/1     Running   0          3d",

	"Cheers\n‹Chris›\nP.S. I am moving back in June.",
	"I will mark the bill in May, and hope for a rose.",
	"Bank of America and Wells Fargo reported Net Income in London.",
	"She has Parkinson's disease and takes Lisinopril.",
	"Die Regierung hat den Haushalt für das Gesundheitswesen beschlossen.",
	"Foreign Tax Credit\n\nAccount Holder Information",
	"Jun 14 15:16:01 gate kernel: Link is Up. Will retry in 5 seconds",
	"[Sun Jan 04 04:47:44 2026] [notice] Jetty started; Kafka consumer ready",
	"[10.30 16:49:06] curl - example.net:8443 close, 512 bytes sent via port 2",
	"[10.30 16:49:06] MobaXterm.exe - <IP_ADDRESS_1>:20 close, 89654 bytes (87.5 KB) sent",
	"\tat org.hibernate.Loader.doQuery(Loader.java:542)",
	"x = reshape(max(rand, dtype), ada=ada)",
}

var unmark = strings.NewReplacer("‹", "", "›", "", "«", "", "»", "")

func find(t testing.TB, lane *Lane, text []byte, found ...locate.Span) []locate.Span {
	t.Helper()
	spans, err := lane.Find(context.Background(), locate.Text{Bytes: text}, found)
	if err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(spans, func(a, b locate.Span) int { return a.Start - b.Start })
	return spans
}

func marked(text string, spans []locate.Span) string {
	for _, s := range slices.Backward(spans) {
		marks := map[locate.Type][2]string{locate.Person: {"‹", "›"}, locate.Address: {"«", "»"}}[s.Type]
		if marks[0] == "" {
			marks = [2]string{"[" + string(s.Type) + " ", "]"}
		}
		text = text[:s.Start] + marks[0] + text[s.Start:s.End] + marks[1] + text[s.End:]
	}
	return text
}

func TestFind(t *testing.T) {
	lane := New(locate.DefaultTypes())
	for _, want := range cases {
		text := unmark.Replace(want)
		if got := marked(text, find(t, lane, []byte(text))); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestTypes(t *testing.T) {
	const text = "Ada Lovelace joined Acme Logistics Ltd in Portugal."
	for want, types := range map[string]locate.Types{
		text: {},
		"Ada Lovelace joined [ORG Acme Logistics Ltd] in Portugal.":        {locate.Org: true},
		"‹Ada Lovelace› joined Acme Logistics Ltd in [LOCATION Portugal].": {locate.Person: true, locate.Location: true},
	} {
		if got := marked(text, find(t, New(types), []byte(text))); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestEarlierFindingsAreLeftAlone(t *testing.T) {
	const text = "Ask Ada Lovelace Babbage today"
	spans := find(t, New(locate.DefaultTypes()), []byte(text), locate.Span{Start: 17, End: 24, Type: locate.Secret})
	if got, want := marked(text, spans), "Ask ‹Ada Lovelace› [SECRET Babbage] today"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOrdinary(t *testing.T) {
	for want, words := range map[bool]string{
		true:  "will May Rose de van der the Brown London Street June",
		false: "Lovelace lovelace Smith Ada John Okafor Müller xq7zzy",
	} {
		for word := range strings.FieldsSeq(words) {
			if Ordinary([]byte(word)) != want {
				t.Errorf("Ordinary(%q) is not %v", word, want)
			}
		}
	}
}

func TestModelFits(t *testing.T) {
	if len(modelFile) != tagger.ModelSize || len(modelFile) > 8e6 {
		t.Errorf("the model has %d bytes, and the tagger expects %d", len(modelFile), tagger.ModelSize)
	}
}

func shuffled(chance *rand.Rand, lines int, separator string) []byte {
	var text []byte
	for range lines {
		text = append(append(text, unmark.Replace(cases[chance.IntN(len(cases))])...), separator...)
	}
	return text
}

// between returns the spans within from..to, moved by shift.
func between(spans []locate.Span, shift, from, to int) (moved []locate.Span) {
	for _, s := range spans {
		if s.Start, s.End = s.Start+shift, s.End+shift; s.Start >= from && s.End <= to {
			moved = append(moved, s)
		}
	}
	return moved
}

func TestWindowsAgree(t *testing.T) {
	const context = 512
	chance, lane := rand.New(rand.NewPCG(1, 2)), New(locate.DefaultTypes())
	text := shuffled(chance, 200, "\n")
	whole := find(t, lane, text)
	for range 300 {
		from := chance.IntN(len(text) - 3000)
		to := from + 2000 + chance.IntN(1000)
		got := between(find(t, lane, text[from:to:to]), from, from+context, to-context)
		if want := between(whole, 0, from+context, to-context); len(want) == 0 || !slices.Equal(got, want) {
			t.Fatalf("the window %d..%d has %v, and the whole text %v", from, to, got, want)
		}
	}
}

func TestCellsAreReadAlone(t *testing.T) {
	lane := New(locate.DefaultTypes())
	text := shuffled(rand.New(rand.NewPCG(3, 4)), 500, "\x00")
	whole, at := find(t, lane, text), 0
	for cell := range bytes.SplitAfterSeq(text, []byte{0}) {
		alone := between(find(t, lane, cell), at, 0, len(text))
		if among := between(whole, 0, at, at+len(cell)); !slices.Equal(alone, among) {
			t.Fatalf("%q has %v alone, and %v among others", cell, alone, among)
		}
		at += len(cell)
	}
}

func FuzzFind(f *testing.F) {
	for _, text := range cases {
		f.Add([]byte(unmark.Replace(text)))
	}
	for _, piece := range []string{"John ", "A. ", "1 Oak St, ", `\u00e9`, "%20", "\x1b[", "a", "\xff"} {
		f.Add(bytes.Repeat([]byte(piece), 200))
	}
	lanes := []*Lane{New(locate.DefaultTypes()), New(locate.Types{locate.Person: true, locate.Org: true})}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, lane := range lanes {
			spans := find(t, lane, slices.Clip(text))
			for _, s := range spans {
				if s.Start >= s.End || s.End > len(text) || slices.Contains(text[s.Start:s.End], 0) || !(s.Score > 0 && s.Score <= 1) {
					t.Fatalf("bad span %+v", s)
				}
			}
			shifted := find(t, lane, append([]byte("Ada\x00"), append(slices.Clip(text), "\x00Lovelace, 12345 Oak Street"...)...))
			if got := between(shifted, -4, 0, len(text)); !slices.Equal(got, spans) {
				t.Fatalf("between other cells the text has %v, and alone %v", got, spans)
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	lane, text := New(locate.DefaultTypes()), shuffled(rand.New(rand.NewPCG(5, 6)), 4000, "\n")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		find(b, lane, text)
	}
}

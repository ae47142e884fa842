package locate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/rules"
)

func ExampleLocator_Find() {
	locator := locate.Locator{Lanes: []locate.Lane{rules.New(locate.DefaultTypes())}}
	spans, err := locator.Find(context.Background(), []byte("user=qmarlowe7 from 203.0.113.87; qmarlowe7 left"))
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range spans {
		fmt.Println(s.Start, s.End, s.Type, s.Rule)
	}
	// Output:
	// 5 14 USERNAME username
	// 20 32 IP_ADDRESS ipv4
	// 34 43 USERNAME spread
}

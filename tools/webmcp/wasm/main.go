//go:build js && wasm

// Command wasm is the engine of the browser build. It only carries messages
// between js/engine.js and package bridge.
//
// Its argument names a global function, which it calls with connect:
//
//	connect(host) → send
//	send(method, params, reply)  calls reply(error, result) once
//	host(method, params)         returns a result, or a promise of one
//
// Params and results are JSON text.
package main

import (
	"os"
	"syscall/js"

	"github.com/stet-engine/stet/tools/webmcp/internal/bridge"
)

func main() {
	js.Global().Call(os.Args[1], js.FuncOf(connect))
	select {}
}

func connect(_ js.Value, args []js.Value) any {
	host := args[0]
	session := bridge.NewSession(func(method string, params []byte) []byte {
		return []byte(await(host.Invoke(method, string(params))).String())
	})
	var send js.Func
	send = js.FuncOf(func(_ js.Value, args []js.Value) any {
		method, params, reply := args[0].String(), args[1].String(), args[2]
		if method == "close" {
			send.Release()
		}
		// The page stands still until this function returns, so whatever may wait
		// runs apart from it. That still starts before the page goes on.
		go func() {
			if result, err := session.Handle(method, []byte(params)); err != nil {
				reply.Invoke(err.Error())
			} else {
				reply.Invoke(nil, string(result))
			}
		}()
		return nil
	})
	return send
}

// await returns v or, if it is a promise, its value. Like a call that throws, a
// promise that is rejected panics.
func await(v js.Value) js.Value {
	if v.Type() != js.TypeObject {
		return v
	}
	value, reason := make(chan js.Value, 1), make(chan js.Value, 1)
	into := func(c chan js.Value) js.Func {
		return js.FuncOf(func(_ js.Value, args []js.Value) any { c <- args[0]; return nil })
	}
	resolve, reject := into(value), into(reason)
	defer resolve.Release()
	defer reject.Release()
	v.Call("then", resolve, reject)
	select {
	case v := <-value:
		return v
	case v := <-reason:
		panic(js.Error{Value: v})
	}
}

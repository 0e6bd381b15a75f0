package service

import (
	"fmt"
	"time"

	"github.com/xdg-go/scram"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/password"
)

// Account is what a user's name stands for.
type Account struct {
	// Role is empty for the owner.
	Role string
	// Credentials is nil if no password is asked for.
	Credentials *scram.StoredCredentials
}

func credentialsOf(plain string) (scram.StoredCredentials, error) {
	verifier, err := password.Hash(plain)
	if err != nil {
		return scram.StoredCredentials{}, err
	}
	return password.Parse(verifier)
}

// Account takes a user who is no role for the owner. Only its own password opens a role.
func (k *Socket) Account(user string) (Account, error) {
	s := k.service
	found, err := s.db.LookUp(k.ctx, user, "")
	switch {
	case err != nil:
		return Account{}, err
	case !found.IsRole:
		return Account{Credentials: s.owner}, nil
	case found.Verifier != "":
		credentials, err := password.Parse(found.Verifier)
		return Account{Role: user, Credentials: &credentials}, err
	case s.owner == nil:
		return Account{Role: user}, nil
	}
	// No password has this hash, and checking one looks and lasts as it does for the owner.
	locked := *s.owner
	locked.StoredKey = make([]byte, len(locked.StoredKey))
	return Account{Role: user, Credentials: &locked}, nil
}

// Accepts checks a password that has come in the clear.
func (a Account) Accepts(plain string) bool {
	return a.Credentials == nil || password.Matches(*a.Credentials, plain)
}

// HasGraph goes by what was last committed, and waits for no turn.
func (k *Socket) HasGraph(name string) bool {
	found, err := k.service.db.LookUp(k.ctx, "", name)
	return err == nil && found.IsGraph
}

// Open starts a session for a client that has shown its right to an account. Close must follow.
func (k *Socket) Open(account Account, graph string, settings map[string]string) (*Session, error) {
	s := k.service
	conn, err := s.db.ConnectRemote(k.ctx, client.ConnectOptions{Role: account.Role, Graph: graph, Settings: settings})
	if err != nil {
		return nil, err
	}
	if !k.admit() {
		_ = conn.Close()
		return nil, client.Refuse(fault.Limit, "TooManyConnections", fmt.Errorf("the server has %d clients already, which is its limit", s.maxSessions))
	}
	k.session = &Session{socket: k, conn: conn}
	conn.OnWait(k.session.onWait)
	return k.session, nil
}

func (k *Socket) admit() bool {
	s := k.service
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions >= s.maxSessions {
		return false
	}
	s.sessions++
	k.stopAwaiting()
	_ = k.raw.SetDeadline(time.Time{}) // if it is closed, the next read says so
	return true
}

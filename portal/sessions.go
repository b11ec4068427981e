package portal

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"countersign/portal/store"
)

// StartSession signs the actor in, and returns the secret token that stands for them.
func (p *Portal) StartSession(ctx context.Context, a Actor, lifetime time.Duration) (string, error) {
	token := rand.Text()
	session := store.Session{TokenHash: hashOf(token), Actor: encode(a), ExpiresAt: p.now().Add(lifetime)}
	return token, p.db.Write(ctx, func(tx store.Tx) error { return tx.AddSession(session, p.now()) })
}

// Session returns whom a token stands for.
func (p *Portal) Session(ctx context.Context, token string) (Actor, error) {
	session, err := p.db.Read(ctx).Session(hashOf(token), p.now())
	if errors.Is(err, store.ErrNotFound) {
		return Actor{}, refuse(NotFound, "The session has ended. Sign in again.")
	}
	if err != nil {
		return Actor{}, err
	}
	var a Actor
	err = decode(session.Actor, &a)
	return a, err
}

// EndSession makes a token worthless.
func (p *Portal) EndSession(ctx context.Context, token string) error {
	return p.db.Write(ctx, func(tx store.Tx) error { return tx.RemoveSession(hashOf(token)) })
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

package auth

import (
	"context"
	"slices"
	"strings"

	"countersign/portal/internal/sliceutil"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

// Owner implements workflow.Directory.
//
// Only the identity provider puts someone in a group. A group on the forge or in chat can take that away, and can stand
// in for a recent answer from the provider.
func (o *OIDC) Owner(
	ctx context.Context, account workflow.ExternalAccount, groups workflow.ExternalGroups,
) (workflow.Actor, error) {
	account, err := cleanAccount(account)
	if err != nil {
		return workflow.Actor{}, err
	}
	person, err := o.ownerID(ctx, account)
	if err != nil {
		return workflow.Actor{}, err
	}
	actor, canAsk, err := o.lastKnownActor(ctx, person)
	if err != nil {
		return workflow.Actor{}, err
	}
	check := groupCheck{oidc: o, account: account, inGroup: groups}
	switch {
	case o.portal.GroupsAreConfirmed(actor):
	case canAsk:
		check.unconfirmed = workflow.Refuse(workflow.Unavailable, workflow.ReasonIdentityProviderUnavailable,
			"The identity provider is not answering, so Countersign cannot confirm your groups. Try again in a minute.")
	default:
		check.unconfirmed = o.errSignInAgain()
	}
	return check.apply(ctx, actor)
}

// ownerID returns the id of the person whose account it is.
func (o *OIDC) ownerID(ctx context.Context, account workflow.ExternalAccount) (string, error) {
	r := o.store.db.Read(ctx)
	if o.signsIn(account) {
		id, _ := personID(o.options.Issuer, account.ID) // cleanAccount has checked it.
		answers, err := r.ProviderAnswers(id)
		if err != nil || len(answers) > 0 {
			return id, err
		}
		return "", workflow.Refuse(workflow.Forbidden, workflow.ReasonAccountNotLinked,
			"Countersign does not know this account yet. Sign in with it at %s, then try again.", o.signInURL())
	}
	link, err := r.ConfirmedLink(account.Service, account.ID)
	if err != nil {
		return "", err
	}
	if !o.counts(link) {
		return "", workflow.Refuse(workflow.Forbidden, workflow.ReasonAccountNotLinked,
			"This account is not linked to anyone in Countersign. Link it at %s, then try again.", o.linksURL())
	}
	if account.Name == "" || account.Name == link.AccountName {
		return link.PersonID, nil
	}
	return link.PersonID, o.store.db.Write(ctx, func(tx store.Tx) error {
		return tx.RenameLinkedAccount(link.LinkKey, account.Name)
	})
}

// lastKnownActor returns a person as the provider last described them, after asking it again if that is possible.
func (o *OIDC) lastKnownActor(ctx context.Context, id string) (a workflow.Actor, canAsk bool, err error) {
	answer, err := o.lastAnswer(ctx, id)
	if err != nil {
		return a, false, err
	}
	// A refusal may have been about another session. With no answer at all, as after a restore, they must sign in.
	if answer.Name != "" || answer.Refused {
		canAsk, err = o.reconfirmKeptSession(ctx, id)
		if err != nil {
			return a, false, err
		}
		answer, err = o.lastAnswer(ctx, id)
		if err != nil {
			return a, false, err
		}
	}
	if answer.Name == "" || answer.Refused || o.portal.Now().Sub(answer.AnsweredAt) > workflow.MaxAbsence {
		return a, false, o.errSignInAgain()
	}
	a.Person = workflow.Person{ID: id, Name: answer.Name, Email: answer.Email}
	a.ConfirmedAt = answer.AnsweredAt
	who := membership{Groups: answer.Groups, VerifiedEmail: answer.VerifiedEmail}
	// That refusal lists their groups, so only the sign-in page may show it.
	if o.checkMaySignIn(a.Person, who) != nil {
		return workflow.Actor{}, false, o.errSignInAgain()
	}
	return o.access.Load().options.applyMemberships(a, who), canAsk, nil
}

func (o *OIDC) errSignInAgain() error {
	return workflow.Refuse(workflow.Unconfirmed, workflow.ReasonGroupsUnconfirmed,
		"Countersign cannot confirm your groups with the identity provider. Sign in at %s, then try again.", o.signInURL())
}

// groupCheck decides which of a person's memberships count through one account.
type groupCheck struct {
	oidc    *OIDC
	account workflow.ExternalAccount
	inGroup workflow.ExternalGroups
	// unconfirmed says why the provider has not confirmed the person recently. It is nil if it has.
	unconfirmed error
}

// apply moves the memberships that do not count to Actor.Unconfirmed.
func (c groupCheck) apply(ctx context.Context, a workflow.Actor) (workflow.Actor, error) {
	a.Unconfirmed = map[string]error{}
	refusal := c.unconfirmed
	isUnconfirmed := func(group string) bool {
		err := c.confirm(ctx, group)
		if err != nil {
			a.Unconfirmed[group] = err
		}
		if workflow.KindOf(err) == workflow.Unavailable {
			refusal = err
		}
		return err != nil
	}
	a.Groups = slices.DeleteFunc(a.Groups, isUnconfirmed)
	a.Teams = slices.DeleteFunc(a.Teams, func(team string) bool { return isUnconfirmed(workflow.TeamGroupPrefix + team) })
	if c.unconfirmed == nil {
		return a, nil
	}
	if len(a.Groups)+len(a.Teams) == 0 {
		return workflow.Actor{}, refusal
	}
	a.Admin, a.Auditor = false, false
	a.ConfirmedAt = c.oidc.portal.Now()
	return a, nil
}

// confirm returns a refusal unless the membership of an approver group counts.
func (c groupCheck) confirm(ctx context.Context, group string) error {
	named := c.oidc.access.Load().options.ExternalGroups[group][c.account.Channel]
	if len(named) == 0 {
		return c.unconfirmed
	}
	quoted := strings.Join(sliceutil.Map(named, func(name string) string { return "“" + name + "”" }), " or ")
	refusal := workflow.Refuse(workflow.Forbidden, workflow.ReasonGroupsUnconfirmed,
		"To review for %s from here, this account must be in %s. Ask to be added, or review in Countersign at %s.",
		workflow.GroupLabel(group), quoted, c.oidc.options.PublicURL)
	if c.inGroup == nil {
		return refusal
	}
	for _, name := range named {
		isMember, err := c.inGroup(ctx, name)
		switch {
		case err != nil:
			c.oidc.log.ErrorContext(ctx, "could not read a group", "service", c.account.Service, "group", name, "error", err)
			refusal = workflow.Refuse(workflow.Unavailable, workflow.ReasonGroupsUnconfirmed,
				"Countersign could not check that this account is in “%s”. Try again in a minute. "+
					"If it goes on, an administrator can find the cause in the log.", name)
		case isMember:
			return nil
		}
	}
	return refusal
}

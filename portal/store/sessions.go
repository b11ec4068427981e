package store

import "time"

// Session finds a session that has not expired.
func (r Reader) Session(tokenHash string, now time.Time) (Session, error) {
	return one[Session](r.db.Where("token_hash = ? AND expires_at > ?", tokenHash, now))
}

// AddSession stores a session, and drops those that have expired.
func (tx Tx) AddSession(session Session, now time.Time) error {
	if err := tx.db.Where("expires_at <= ?", now).Delete(&Session{}).Error; err != nil {
		return err
	}
	return tx.db.Create(&session).Error
}

// RemoveSession ends a session.
func (tx Tx) RemoveSession(tokenHash string) error {
	return tx.db.Where("token_hash = ?", tokenHash).Delete(&Session{}).Error
}
